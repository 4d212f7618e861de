/* Turns a linker that is starting into secmap, which then runs it.
 *
 * LD_PRELOAD brings this into every process of the build, so it defines no symbol and does nothing in any
 * other program. It is linked with no C library: it suits a tool that brings its own, and the 32-bit copy
 * needs no 32-bit packages. LD_AUDIT would not do, since under it rustc finds no room for its thread-local
 * data. */
#include "cmd/record/protocol.h"

/* From the kernel's auxiliary vector. */
enum {
    LOADER_ADDRESS = 7,
    PROGRAM_PATH = 31
};

/* Only glibc gives a constructor the program's arguments. */
__attribute__((weak)) const char *gnu_get_libc_version(void);

static void execute(const char *path, const char *const *words, const char *const *environment)
{
#if defined __x86_64__ && defined __LP64__
    long call = 59;
    __asm__ volatile("syscall"
                     : "+a"(call)
                     : "D"(path), "S"(words), "d"(environment)
                     : "rcx", "r11", "memory");
#elif defined __i386__
    long call = 11;
    __asm__ volatile("int $0x80" : "+a"(call) : "b"(path), "c"(words), "d"(environment) : "memory");
#else
    extern int execve(const char *, const char *const *, const char *const *);
    execve(path, words, environment);
#endif
}

static const char *variable(char *const *environment, const char *name_and_equals)
{
    const char *value = NULL;
    for (; *environment && !value; environment++)
        value = text_after(*environment, name_and_equals);
    return value;
}

static const char *auxiliary_value(char *const *past_environment, size_t key)
{
    for (char *const *pair = past_environment; pair[0]; pair += 2)
        if ((size_t)pair[0] == key)
            return pair[1];
    return NULL;
}

static void replace_marks(char *const *environment, char from, char to)
{
    for (; *environment; environment++)
        if (text_after(*environment, "LD") && (*environment)[2] == from)
            (*environment)[2] = to;
}

/* If secmap cannot be started, the linker goes on as if nothing had happened. */
__attribute__((constructor)) static void catch_linker(int count, char **words, char **environment)
{
    const char *recorder =
        gnu_get_libc_version && starts_linker(words) ? variable(environment, RECORDER_VARIABLE "=") : NULL;
    if (!recorder)
        return;
    size_t variables = 0;
    while (environment[variables])
        variables++;
    /* Where the loader was itself the command, its options are gone, and the linker may need them. */
    const char *linker = auxiliary_value(environment + variables + 1, PROGRAM_PATH);
    if (!linker || !auxiliary_value(environment + variables + 1, LOADER_ADDRESS))
        return;

    const char *exempt = variable(environment, EXEMPT_VARIABLE "=");
    const char *rest = exempt ? text_after(linker, exempt) : NULL;
    if (rest && !*rest)
        return;

    const char *new_words[count + 3];
    new_words[0] = RECORDER_NAME;
    new_words[1] = linker;
    for (int i = 0; i <= count; i++)
        new_words[i + 2] = words[i];
    const char *new_environment[variables + 2];
    for (size_t i = 0; i < variables; i++)
        new_environment[i] = environment[i];
    const char *libraries = variable(environment, OWN_PREFIX "LD_LIBRARY_PATH=");
    new_environment[variables] = libraries ? libraries - (sizeof "LD_LIBRARY_PATH=" - 1) : NULL;
    new_environment[variables + 1] = NULL;

    replace_marks(environment, '_', HIDDEN_MARK);
    execute(recorder, new_words, new_environment);
    replace_marks(environment, HIDDEN_MARK, '_');
}
