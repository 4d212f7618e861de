/* What GNU linker scripts say of memory: their regions, the symbols that those depend on, and where each
 * output section goes. The rest of the language is passed over. Expressions stay text until a region needs
 * them. */
#ifndef SECMAP_READ_SCRIPT_SCRIPT_H
#define SECMAP_READ_SCRIPT_SCRIPT_H

#include "core/base/hash.h"
#include "core/model/link.h"

struct script_file {
    const char *path, *text;
    bool is_included;
};

/* A position in a script. */
struct scanner {
    struct script *script;
    const struct script_file *file;
    const char *at;
};

struct script_value {
    uint64_t number;
    const char *flaw; /* why the number is not known, or null */
};

struct assignment {
    const char *name;
    struct scanner expression;
    char compound;     /* the first character of an operator such as += or <<=, or 0 */
    bool is_provided;  /* it holds only if nothing else defines the symbol */
    bool is_evaluated; /* or being so */
    struct script_value value;
};

struct script_region {
    const char *name;
    struct scanner bounds[2]; /* the expressions of its origin and length */
    struct script_value values[2];
    bool is_evaluated[2];
    bool is_redeclared;
};

struct region_alias {
    const char *name, *region;
};

/* The statement of an output section. */
struct script_section {
    const char *name;
    const char *region, *load_region; /* as written, or null */
    bool has_contents;                /* input sections or data */
    bool reserves;                    /* it moves the location counter, other than to align it */
    bool is_noload, is_unallocated;   /* (NOLOAD), and (COPY) or its synonyms */
};

/* Zeroed but for `link` and `folders`, it is empty. */
struct script {
    struct link *link;
    text_list folders; /* where INCLUDE looks, as with -L; borrowed */
    VECTOR(struct script_file *) files;
    VECTOR(struct assignment) assignments;
    VECTOR(struct script_region) regions;
    VECTOR(struct region_alias) aliases;
    VECTOR(struct script_section) sections;
    text_list flaws;     /* sentences that name a file and a line; something was not read */
    bool has_directives; /* of the C preprocessor, which a linker reads as comments */
    bool has_failed;     /* the current file, so every scanner is at its end */
    unsigned nesting, includes;
    uint64_t bytes_read;
    struct arena arena;
};

/* Reads the scripts in turn, but for those that another includes. */
void script_read(struct script *script, const char *const *paths, size_t count);
void script_free(struct script *script);

/* Fills the `values` of the regions. The linked file's own symbols count above the script's, since --defsym
 * and objects can define them too. */
void script_evaluate(struct script *script);
/* The region of that name or alias, or null. */
struct script_region *script_find_region(const struct script *script, const char *name);

/* For the parser and the evaluator. */

#define IS_ONE_OF(word, ...) is_one_of(word, (const char *const[]){__VA_ARGS__, NULL})

static inline bool is_one_of(const char *word, const char *const *words)
{
    while (*words && strcmp(word, *words) != 0)
        words++;
    return *words;
}

/* Each of these first passes over blanks and comments. */
char scan_peek(struct scanner *scanner);
bool scan_accept(struct scanner *scanner, const char *mark);
/* A symbol or a number, or a quoted name; empty if there is none. */
const char *scan_symbol(struct scanner *scanner);
/* The same for a name that may be a path or a pattern. */
const char *scan_word(struct scanner *scanner);
/* Moves to the first of `stops` outside brackets. False at the end, or at a bracket that does not match. */
bool scan_to(struct scanner *scanner, const char *stops);
/* "path:line" */
const char *scan_position(const struct scanner *scanner);

/* Moves past an expression. False if there is none. */
bool expression_skip(struct scanner *scanner);

/* The path of the file that INCLUDE names there, or null. */
const char *script_locate(const struct scanner *scanner, const char *name);
/* Null, with a flaw, if it cannot be read. */
struct script_file *script_load(struct script *script, const char *path);
void script_parse(struct script *script, const struct script_file *file);

#endif
