/* Works on demangled text, where a template's arguments can be told by their brackets. */
#include "core/analyze/size/name_parts.h"

#include <ctype.h>

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/model/demangle.h"
#include "core/model/identity.h"

enum {
    RUST_HASH_DIGITS = 16
};

/* Of a name in the older mangling of Rust, without any suffix. 0 for any other name. */
static size_t older_rust_length(const char *name)
{
    for (const char *at = name; text_starts_with(name, "_ZN") && (at = strstr(at, "17h"));) {
        at += sizeof "17h" - 1;
        if (strspn(at, "0123456789abcdef") == RUST_HASH_DIGITS && at[RUST_HASH_DIGITS] == 'E')
            return (size_t)(at - name) + RUST_HASH_DIGITS + 1;
    }
    return 0;
}

static bool is_rust_name(const char *name)
{
    return text_starts_with(name, "_R") || older_rust_length(name);
}

static bool is_word_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || (unsigned char)letter > 0x7f;
}

static bool starts_operator(const char *text, const char *at)
{
    return *at == 'o' && text_starts_with(at, "operator") && !is_word_letter(at[sizeof "operator" - 1]) &&
           (at == text || !is_word_letter(at[-1]));
}

/* The length of a word, an operator's name or one other character. Brackets in these open nothing. */
static size_t token_length(const char *text, const char *at)
{
    static const char *const signs[] = {"<=>", "<<=", ">>=", "->*", "<<", ">>",
                                        "<=",  ">=",  "->",  "()",  "<",  ">"};
    size_t length = 0;
    while (is_word_letter(at[length]))
        length++;
    for (size_t i = 0; i < COUNT_OF(signs) && starts_operator(text, at); i++)
        if (text_starts_with(at + length, signs[i]))
            return length + strlen(signs[i]);
    return length ? length : text_starts_with(at, "->") ? 2 : 1;
}

/* What follows the token at `at`, or the whole group if it opens one. Within parentheses, < and > may be
 * comparisons. */
static const char *skip(const char *text, const char *at)
{
    size_t angles = 0;
    size_t rounds = 0;
    do {
        if (*at == '(' || *at == '{' || *at == '[')
            rounds++;
        else if (*at == ')' || *at == '}' || *at == ']')
            rounds -= rounds > 0;
        else if (!rounds)
            angles = *at == '<' ? angles + 1 : angles - (*at == '>' && angles);
        at += token_length(text, at);
    } while (*at && (angles || rounds));
    return at;
}

/* In Rust, <T as Trait>::f and m::<impl Trait for T>::f name a type, which is kept. */
static bool opens_arguments(const char *text, const char *at, bool is_rust)
{
    if (*at != '<' || at == text)
        return false;
    return !is_rust || ((is_word_letter(at[-1]) || at[-1] == ':') && !text_starts_with(at, "<impl "));
}

/* Copies the text with each list of arguments as <>, which makes it no longer. False if there was none. The
 * parameters of a function that holds a local go too, since they would spell the arguments again. */
static bool drop_arguments(char *to, const char *text, bool is_rust)
{
    bool dropped = false;
    for (const char *at = text, *next; *at; at = next) {
        const bool is_list = opens_arguments(text, at, is_rust);
        const bool is_group = is_list || (!is_rust && (*at == '(' || *at == '{'));
        next = is_group ? skip(text, at) : at + token_length(text, at);
        if (is_rust && text_starts_with(at, "::<") && opens_arguments(text, at + 2, true))
            next = at + 2;
        else if (next - at >= 2 && (is_list || (is_group && dropped && *at == '(')))
            to = stpcpy(to, is_list ? "<>" : "()");
        else
            to = (char *)memcpy(to, at, (size_t)(next - at)) + (next - at);
        dropped |= is_list;
    }
    *to = '\0';
    return dropped;
}

/* The "::" that ends the first name of a path, or null. */
static const char *next_separator(const char *text, const char *at)
{
    for (; *at && !starts_operator(text, at); at = skip(text, at))
        if (text_starts_with(at, "::"))
            return at;
    return NULL;
}

size_t scope_length(const char *scope, unsigned levels)
{
    const char *end = next_separator(scope, scope);
    while (end && --levels)
        end = next_separator(scope, end + 2);
    return end ? (size_t)(end - scope) : strlen(scope);
}

/* Without its last name, or only as far as a function: what is local to one belongs where that does. */
static const char *scope_of_path(struct arena *arena, const char *path, bool keeps_last)
{
    const char *end = path;
    for (const char *name = path; *name;) {
        const char *separator = next_separator(path, name);
        const char *name_end = separator ? separator : name + strcspn(name, " *&");
        if ((!separator && !keeps_last) ||
            (name < name_end && memchr(name + 1, '(', (size_t)(name_end - name - 1))))
            break;
        end = name_end;
        name = separator ? separator + 2 : "";
    }
    return end > path ? arena_copy(arena, path, (size_t)(end - path)) : NULL;
}

/* "vtable for X" belongs in X, and "guard variable for X::f()::x" or a "thunk to X::f()" where that does. */
static const char *cxx_scope(struct arena *arena, const char *name, const char *plain)
{
    const bool is_special = name[2] == 'T' || name[2] == 'G';
    const char *rest = is_special ? strstr(plain, " for ") : NULL;
    rest = rest ? rest + sizeof " for " - 1 : NULL;
    if (is_special && !rest && (rest = strstr(plain, " to ")))
        rest += sizeof " to " - 1;
    const bool is_of_class = name[2] == 'T' && name[3] && strchr("VTISC", name[3]);
    if (rest && is_of_class && name[3] == 'C' && strstr(rest, "-in-"))
        rest = strstr(rest, "-in-") + sizeof "-in-" - 1;
    if (is_of_class && name[3] != 'C' && !isdigit((unsigned char)name[4]) && !strchr("NSZ", name[4]))
        return NULL; /* the type information of a pointer, a function or a built-in type */
    return scope_of_path(arena, rest ? rest : plain, is_of_class);
}

static bool is_standard_crate(const char *path)
{
    return text_starts_with(path, "core::") || text_starts_with(path, "alloc::") ||
           text_starts_with(path, "std::");
}

/* The first path in a type, as in &mut [a::B]; null for a parameter or a built-in type. */
static const char *path_in_type(const char *type, const char *end)
{
    for (const char *at = type; at < end; at += token_length(at, at))
        if (is_word_letter(*at) && text_starts_with(at + token_length(at, at), "::"))
            return at;
    return NULL;
}

/* In the v0 mangling, a path leads with the crate that defines it, even that of an impl. */
static size_t defining_crate(const char *name, const char **crate)
{
    const char *at = name + 2;
    for (char tag = 0; tag != 'C';) {
        if (!(tag = *at++) || !strchr("NIMXC", tag) || (tag == 'N' && !*at++))
            return 0;
        if (tag != 'N' && tag != 'I' && *at == 's' && !(at = strchr(at, '_')))
            return 0;
        at += tag != 'N' && tag != 'I' && *at == '_';
    }
    char *digits_end = NULL;
    const size_t length = isdigit((unsigned char)*at) ? strtoul(at, &digits_end, 10) : 0;
    *crate = length ? digits_end + (*digits_end == '_') : "";
    return strnlen(*crate, length) == length ? length : 0;
}

static bool is_in_crate(const char *path, const char *crate, size_t length)
{
    return path && strncmp(path, crate, length) == 0 && path[length] == ':';
}

static const char *copy_rust_path(struct arena *arena, const char *path)
{
    const char *end = path;
    while (is_word_letter(*end) || *end == ':')
        end++;
    return arena_copy(arena, path, (size_t)(end - path));
}

/* An impl of a trait is in the crate of the type or in that of the trait. The standard library knows no
 * other crate's traits. */
static const char *rust_scope(struct arena *arena, const char *name, const char *plain)
{
    if (plain[0] != '<')
        return scope_of_path(arena, plain, false);
    const char *end = skip(plain, plain);
    const char *as = plain + 1;
    while (as < end && !text_starts_with(as, " as "))
        as = skip(plain, as);
    const char *type = path_in_type(plain + 1, as < end ? as : end);
    const char *trait = path_in_type(as, end);
    const char *crate = NULL;
    const size_t length = name[1] == 'R' ? defining_crate(name, &crate) : 0;
    if (length && !is_in_crate(type, crate, length))
        return is_in_crate(trait, crate, length) ? copy_rust_path(arena, trait)
                                                 : arena_copy(arena, crate, length);
    const bool is_traits =
        trait && (!type || (!length && is_standard_crate(type) && !is_standard_crate(trait)));
    return type || trait ? copy_rust_path(arena, is_traits ? trait : type) : NULL;
}

/* A part such as .cold, which a compiler split off, is no other instance. The older mangling of Rust leaves
 * out the arguments, so its instances differ only in their hashes. */
static void find_template(struct arena *arena, struct name_parts *parts, const char *name, const char *plain,
                          bool has_arguments)
{
    const bool is_older_rust = older_rust_length(name);
    char *stem = memory_copy_string(name);
    stem[is_older_rust ? older_rust_length(name) : strcspn(name, ".")] = '\0';
    char *whole = is_older_rust ? NULL : demangle_copy(stem);
    if (is_older_rust || has_arguments)
        parts->instance = hash_string(whole ? whole : stem) | 1;
    parts->template_name = arena_copy_string(arena, parts->instance || !whole ? plain : whole);
    free(whole);
    free(stem);
}

static const char *lasting_name(struct arena *arena, const char *name)
{
    const char *demangled = is_rust_name(name) ? demangle(arena, name) : name;
    if (demangled != name)
        return demangled;
    size_t length = name_length_before_lto(name);
    size_t digits = length;
    while (digits && isdigit((unsigned char)name[digits - 1]))
        digits--;
    length = digits > 1 && digits < length && name[digits - 1] == '.' ? digits - 1 : length;
    return name[length] ? arena_copy(arena, name, length) : name;
}

struct name_parts name_parts_of(struct arena *arena, const char *name, unsigned wanted)
{
    struct name_parts parts = {.lasting_name = wanted & PART_LASTING_NAME ? lasting_name(arena, name) : name};
    parts.template_name = parts.lasting_name;
    char *demangled = wanted & (PART_SCOPE | PART_TEMPLATE) ? demangle_name_copy(name) : NULL;
    if (!demangled)
        return parts;
    const bool is_rust = is_rust_name(name);
    char *plain = memory_copy_string(demangled);
    const bool has_arguments = drop_arguments(plain, demangled, is_rust);
    free(demangled);
    if (wanted & PART_SCOPE)
        parts.scope = is_rust ? rust_scope(arena, name, plain) : cxx_scope(arena, name, plain);
    if (wanted & PART_TEMPLATE)
        find_template(arena, &parts, name, plain, has_arguments);
    free(plain);
    return parts;
}
