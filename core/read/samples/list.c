/* A list from any profiler: on each line an address in hexadecimal or a symbol, and then a count. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>

#include "core/read/file_kind.h"
#include "core/read/lines.h"
#include "core/read/samples/counter.h"

#define DIGITS "0123456789"
#define SEPARATORS " \t,"

static const char what[] = "a list of samples";

struct list {
    struct lines lines;
    named_count_list entries;
    bool has_plain_address; /* one that starts with a digit */
    bool has_plain_name;    /* one that cannot be an address */
};

static bool is_made_of(const char *text, const char *characters)
{
    return *text && !text[strspn(text, characters)];
}

static bool is_hexadecimal(const char *text)
{
    return is_made_of(text + (text[0] == '0' && tolower((unsigned char)text[1]) == 'x' ? 2 : 0),
                      DIGITS "abcdefABCDEF");
}

/* Null for a line that says nothing. A # starts a comment, unless it is within a name as in {lambda()#1}. */
static char *without_comment(char *line)
{
    for (char *mark = strchr(line, '#'); mark; mark = strchr(mark + 1, '#'))
        if (mark == line || isblank((unsigned char)mark[-1])) {
            *mark = '\0';
            break;
        }
    line = line_trim(line);
    return *line ? line : NULL;
}

/* Cuts the last word off the line. Null if it has only one. */
static char *take_last_word(char *line)
{
    char *word = line + strlen(line);
    while (word > line && !strchr(SEPARATORS, word[-1]))
        word--;
    char *end = word;
    while (end > line && strchr(SEPARATORS, end[-1]))
        end--;
    if (end == line)
        return NULL;
    *end = '\0';
    return word;
}

static bool looks_like_yaml(const char *line)
{
    const char *colon = line + strcspn(line, ":");
    return (strchr("-{%", *line) && line[1] != '[') ||
           /* -[Class method] is Objective-C */ (*colon && (!colon[1] || isblank((unsigned char)colon[1])));
}

bool list_recognise(struct bytes head)
{
    const struct byte_order_mark *mark = file_byte_order_mark(head);
    char text[4096];
    size_t size = 0;
    for (uint64_t at = mark ? mark->size : 0; at < head.size && size + 1 < sizeof text; at++)
        if (head.data[at] || !mark) /* which makes ASCII of UTF-16 */
            text[size++] = (char)head.data[at];
    text[size] = '\0';
    struct lines lines = {.text = text, .size = strlen(text)};
    unsigned seen = 0;
    for (char *line; seen < 2 && (line = lines_next(&lines));) {
        if (!(line = without_comment(line)))
            continue;
        if (looks_like_yaml(line))
            return false;
        const bool is_cut = lines.at > lines.size && lines.size + 1 == sizeof text;
        const char *count = take_last_word(line);
        if (is_cut && strchr(line, ';')) /* a long stack */
            return true;
        if (count && (isdigit((unsigned char)*count) || isdigit((unsigned char)*line)))
            return true;
        seen++;
    }
    return false;
}

static bool refuse_line(const struct list *list, const char *cause, const char *word, struct error *error)
{
    return error_set(error, "%s: line %u: '%.80s' %s; each line of %s is ADDRESS COUNT or SYMBOL COUNT",
                     list->lines.path, list->lines.number, word, cause, what);
}

static char *unquoted(char *name)
{
    const size_t length = strlen(name);
    if (length < 3 || name[0] != '"' || name[length - 1] != '"')
        return name;
    name[length - 1] = '\0';
    return name + 1;
}

static bool read_entries(struct list *list, uint64_t *total, struct error *error)
{
    bool is_first = true;
    for (char *line; (line = lines_next(&list->lines));) {
        if (!(line = without_comment(line)))
            continue;
        const char *count = take_last_word(line);
        if (!count)
            return refuse_line(list, "has no count after it", line, error);
        const bool starts_with_digit = isdigit((unsigned char)*line);
        const bool is_heading = is_first && !starts_with_digit && !strpbrk(count, DIGITS);
        is_first = false;
        if (is_heading)
            continue;
        if (!is_made_of(count, DIGITS))
            return refuse_line(list, "is not a whole count", count, error);
        if (starts_with_digit && (!is_hexadecimal(line) || (errno = 0, strtoull(line, NULL, 16), errno)))
            return refuse_line(list, "is not an address in hexadecimal", line, error);
        const uint64_t number = strtoull(count, NULL, 10);
        if (number > MAX_SAMPLES - *total)
            return refuse_line(list, "brings the sum of the counts over 2^53", count, error);
        *total += number;
        list->has_plain_address |= starts_with_digit;
        list->has_plain_name |= !is_hexadecimal(line);
        vector_push(&list->entries, (struct named_count){unquoted(line), number});
    }
    return true;
}

/* `add` and `f1` may be either, and go with the rest of the list. */
static bool is_address(const struct list *list, const char *word)
{
    return isdigit((unsigned char)*word) ? is_hexadecimal(word)
                                         : list->has_plain_address && !list->has_plain_name;
}

static bool looks_decimal(const struct list *list, const struct address_index *index)
{
    bool fits_worse = false;
    vector_each (entry, &list->entries) {
        if (!is_made_of(entry->name, DIGITS) ||
            address_index_output(index, strtoull(entry->name, NULL, 10)) == NO_ROW)
            return false;
        fits_worse |= address_index_output(index, strtoull(entry->name, NULL, 16)) == NO_ROW;
    }
    return fits_worse;
}

static void count_entries(struct counter *counter, const struct list *list)
{
    named_count_list names = {0};
    vector_each (entry, &list->entries) {
        if (!is_address(list, entry->name)) {
            vector_push(&names, *entry);
            continue;
        }
        struct counted_address *counted =
            entry->count ? counter_at(counter, strtoull(entry->name, NULL, 16)) : NULL;
        *(counted ? &counted->exact : &counter->samples->elsewhere) += entry->count;
    }
    count_names(counter, &names);
    vector_free(&names);
}

static bool check_matches(const struct counter *counter, const struct list *list, struct error *error)
{
    const struct samples *samples = counter->samples;
    const char *program = samples->link->output.path;
    uint64_t strays = samples->elsewhere;
    vector_each (name, &samples->unmatched)
        strays += name->count;
    if (!samples->recorded)
        return error_set(error, "%s: the list holds no sample", samples->path);
    if (strays < samples->recorded)
        return true;
    if (list->has_plain_address)
        return error_set(
            error,
            "%s: no address of the list is in %s; give addresses as nm prints them, so for a PIE "
            "or a shared library less where it was loaded",
            samples->path, program);
    return error_set(error, "%s: no symbol of the list is in %s; %s", samples->path, program,
                     samples->link->output.has_symbol_table || samples->link->inputs.count
                         ? "it may be the profile of another program"
                         : "that is stripped, so add the objects, or give --debug-file");
}

bool list_read(struct counter *counter, const struct sample_file *file, struct error *error)
{
    struct list list = {0};
    bool done = lines_from_bytes(&list.lines, file->path, file->bytes, what, error) &&
                read_entries(&list, &counter->samples->recorded, error);
    if (done && file->event)
        done = error_set(error, "--event: %s is %s, which has no events", file->path, what);
    if (done && looks_decimal(&list, &counter->index))
        done =
            error_set(error, "%s: these addresses fit %s only as decimal numbers; write them in hexadecimal",
                      file->path, counter->samples->link->output.path);
    if (done) {
        count_entries(counter, &list);
        done = check_matches(counter, &list, error);
    }
    vector_free(&list.entries);
    lines_close(&list.lines);
    return done;
}
