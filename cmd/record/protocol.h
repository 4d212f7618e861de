/* What secmap and the libraries in hooks/ agree on. One of those runs without a C library. */
#ifndef SECMAP_CMD_RECORD_PROTOCOL_H
#define SECMAP_CMD_RECORD_PROTOCOL_H

#include <stdbool.h>
#include <stddef.h>

/* The path of secmap. Links are caught while this is set. */
#define RECORDER_VARIABLE "SECMAP_RECORDER"
/* The folder of one run of `secmap record`. */
#define SESSION_VARIABLE "SECMAP_SESSION"
/* The path of a program with a linker's name that was not asked to link. It is let be, but not its children.
 */
#define EXEMPT_VARIABLE "SECMAP_EXEMPT"
/* secmap is started under this name for a link, then come the linker's path and its own words. */
#define RECORDER_NAME "secmap-link"

/* The build's LD_ variables could keep secmap from starting, so it gets them as LD-, and its own path of
 * libraries from a variable with this prefix. */
#define HIDDEN_MARK '-'
#define OWN_PREFIX "SECMAP_"

/* The folder of one link, which is also the linker's TMPDIR. */
#define KEEP_VARIABLE "SECMAP_KEEP"
/* The link's output, set if secmap asked lld to save its temporaries. */
#define DIVERT_VARIABLE "SECMAP_DIVERT"
/* Files in that folder: one that shows the library to be loaded; if secmap made it, one for the paths that
 * the linker reads, each with its NUL; the n-th object that was diverted; and a symbolic link that holds
 * lld's name for it. */
#define LOADED_FORMAT "%s/loaded"
#define OPENED_FORMAT "%s/opened"
#define DIVERTED_FORMAT "%s/diverted-%u"
#define DIVERTED_NAME_FORMAT "%s/name-%u"

/* What follows `start` in the text, or null if it starts otherwise. */
static inline const char *text_after(const char *text, const char *start)
{
    for (; *start; text++, start++)
        if (*text != *start)
            return NULL;
    return text;
}

static inline bool is_linker_stem(const char *name)
{
    const char *rest = text_after(name, "ld64");
    rest = rest ? rest : text_after(name, "ld");
    rest = rest ? rest : text_after(name, "lld-link");
    rest = rest ? rest : text_after(name, "lld");
    rest = rest ? rest : text_after(name, "gold");
    rest = rest ? rest : text_after(name, "mold");
    return rest && (!*rest || *rest == '.' || (*rest == '-' && rest[1] >= '0' && rest[1] <= '9'));
}

/* Such as ld, ld.lld-22, rust-lld or arm-none-eabi-ld.bfd. `mold -run` starts a build, not a link. */
static inline bool starts_linker(char *const *words)
{
    if (!words[0] || !words[1] || text_after(words[1], "-run") || text_after(words[1], "--run"))
        return false;
    bool is_linker = is_linker_stem(words[0]);
    for (const char *at = words[0]; *at; at++)
        if (*at == '/' || *at == '-')
            is_linker = (is_linker && *at == '-') || is_linker_stem(at + 1);
    return is_linker;
}

#endif
