#include "core/model/identity.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/model/demangle.h"

enum {
    RUST_HASH_DIGITS = 16,
    RUST_ENDING = sizeof "17h" - 1 + RUST_HASH_DIGITS + sizeof "E" - 1,
    FILE_HASH_DIGITS = 8
};

static const char digits[] = "0123456789";
static const char hex_digits[] = "0123456789abcdef";

static size_t part_length(const char *part)
{
    const char *dot = strchr(part, '.');
    return dot ? (size_t)(dot - part) : strlen(part);
}

static bool part_equals(const char *part, size_t length, const char *word)
{
    return strlen(word) == length && memcmp(part, word, length) == 0;
}

static bool is_number(const char *part, size_t length)
{
    return strspn(part, digits) == length ||
           (length >= RUST_HASH_DIGITS && strspn(part, hex_digits) == length);
}

/* The length of the "llvm.123" or the like that starts at `part`, or 0. */
static size_t numbered_ending_length(const char *part, size_t length)
{
    if (!part[length] || !(part_equals(part, length, "llvm") || part_equals(part, length, "lto_priv") ||
                           part_equals(part, length, "__uniq")))
        return 0;
    const char *number = part + length + 1;
    const size_t number_length = part_length(number);
    return number_length && is_number(number, number_length) ? length + 1 + number_length : 0;
}

static size_t without_rust_hash(const char *part, size_t length)
{
    if (length <= RUST_ENDING || part[length - 1] != 'E')
        return length;
    const char *ending = part + length - RUST_ENDING;
    const bool hashed = text_starts_with(ending, "17h") && strspn(ending + 3, hex_digits) == RUST_HASH_DIGITS;
    return hashed ? length - RUST_ENDING : length;
}

/* A v0 name has a hash in each crate that it mentions, and back references that count the hashes' digits. */
static uint64_t hash_part(const char *part, size_t length)
{
    char *mangled = text_starts_with(part, "_R") ? memcpy(memory_zeroed(length + 1, 1), part, length) : NULL;
    char *demangled = mangled ? demangle_copy(mangled) : NULL;
    const uint64_t hash =
        demangled ? hash_string(demangled) : hash_bytes(part, without_rust_hash(part, length));
    free(mangled);
    free(demangled);
    return hash;
}

static uint64_t hash_parts(const char *name, bool loose, const char *label)
{
    uint64_t hash = 1;
    for (const char *part = name;; part++) {
        size_t length = part_length(part);
        const size_t ending = part == name ? 0 : numbered_ending_length(part, length);
        if (ending)
            length = ending;
        else if (label && part_equals(part, length, label))
            label = NULL;
        else if (!loose || !is_number(part, length))
            hash = hash_combine(hash, hash_part(part, length));
        part += length;
        if (!*part)
            return hash;
    }
}

uint64_t name_identity(const char *name)
{
    return hash_parts(name, false, NULL);
}

uint64_t name_loose_identity(const char *name, const char *label)
{
    return hash_parts(name, true, label);
}

size_t name_length_before_lto(const char *name)
{
    size_t kept = part_length(name);
    for (const char *dot = name + kept; *dot;) {
        const size_t length = part_length(dot + 1);
        const size_t ending = dot[1] == '_' ? 0 : numbered_ending_length(dot + 1, length);
        dot += 1 + (ending ? ending : length);
        kept = ending ? kept : (size_t)(dot - name);
    }
    return kept;
}

bool name_has_rust_hash(const char *name)
{
    const size_t length = part_length(name);
    return text_starts_with(name, "_R") || without_rust_hash(name, length) < length;
}

uint64_t file_loose_identity(const char *path)
{
    uint64_t hash = 1;
    for (const char *at = path_base_name(path); *at;) {
        const size_t run = strspn(at, hex_digits);
        if (run >= FILE_HASH_DIGITS)
            at += run;
        else
            hash = hash_combine(hash, (uint8_t)*at++);
    }
    return hash;
}
