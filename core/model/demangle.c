#include "core/model/demangle.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1 /* or libiberty.h declares its own */
#include <libiberty/demangle.h>

#include "core/base/memory.h"

enum {
    /* Back references let a short name stand for gigabytes of text. A longer result is given up. */
    LONGEST_DEMANGLED = 64 * 1024
};

typedef int demangler(const char *name, int options, demangle_callbackref take, void *context);

struct growing_name {
    size_t length;
    jmp_buf too_long;
    char text[LONGEST_DEMANGLED];
};

static void append(const char *text, size_t length, void *context)
{
    struct growing_name *name = context;
    if (length >= LONGEST_DEMANGLED - name->length)
        longjmp(name->too_long, 1);
    if (length)
        memcpy(name->text + name->length, text, length);
    name->length += length;
}

static char *run_demangler(demangler *run, const char *mangled, int options)
{
    struct growing_name name;
    name.length = 0;
    if (setjmp(name.too_long))
        return NULL;
    if (!run(mangled, options, append, &name))
        return NULL;
    name.text[name.length] = '\0';
    return memory_copy_string(name.text);
}

static char *demangle_with(const char *name, int options)
{
    name += name[0] == '_' && name[1] == '_'; /* Mach-O puts one more before every name */
    if (name[0] != '_' || (name[1] != 'Z' && name[1] != 'R'))
        return NULL;
    /* Rust's older names are valid C++ ones too, so Rust goes first. */
    char *demangled = run_demangler(rust_demangle_callback, name, options);
    return demangled ? demangled : run_demangler(cplus_demangle_v3_callback, name, options);
}

char *demangle_copy(const char *name)
{
    return demangle_with(name, DMGL_PARAMS | DMGL_ANSI);
}

char *demangle_name_copy(const char *name)
{
    return demangle_with(name, DMGL_ANSI);
}

const char *demangle(struct arena *arena, const char *name)
{
    char *demangled = demangle_copy(name);
    if (!demangled)
        return name;
    const char *kept = arena_copy_string(arena, demangled);
    free(demangled);
    return kept;
}

size_t demangled_name_length(const char *demangled)
{
    const char *at = strrchr(demangled, ')');
    if (!at || strstr(at, "::") || strchr(at, '>')) /* a function's local, or a template's argument */
        return strlen(demangled);
    for (size_t depth = 0; at > demangled; at--) {
        depth += *at == ')';
        if (*at == '(' && --depth == 0)
            return (size_t)(at - demangled);
    }
    return strlen(demangled);
}
