/* A result for each finding, and for each doubt too: a run without results tells a code scanner that all is
 * well, and closes the old alerts. */
#include <ctype.h>
#include <inttypes.h>

#include "core/analyze/cause_sources.h"
#include "core/base/text.h"
#include "ui/ci/ci.h"
#include "ui/view/escape.h"

static const char doubt_rule[] = "undecided";

static const char *const rule_summaries[RULES + 1] = {
    [RULE_HOT_LEAK] = "A hot section reached the output, and the layout allows none",
    [RULE_UNLIKELY_LEAK] = "An unlikely section reached the output, and the layout allows none",
    [RULE_MISPLACED] = "An input section is not where the layout puts it",
    [RULE_ORPHAN] = "A hot or unlikely section kept the name of its input",
    [RULE_RELRO_ESCAPE] = "Data that should become read-only lies outside RELRO",
    [RULE_BUDGET] = "A limit on size, growth, hot pages or hot coverage is broken",
    [RULE_PROFILE_MISMATCH] = "A section's prefix disagrees with the profile",
    [RULE_KEPT_DUPLICATES] = "Equal strings or constants are stored more than once",
    [RULE_UNMERGED_TAILS] = "Strings that end other strings are stored again",
    [RULE_SPLIT_POOLS] = "Equal strings or constants lie in different pools",
    [RULES] = "The given files cannot show whether the link passes"};

struct log {
    struct json *json;
    struct sheet *sheet;
    const char *root;
    const struct source_run *const *sources; /* by cause */
};

/* In a message, braces mark a placeholder unless they are doubled, and [text](target) is a link. */
static void write_message(const struct log *log, const char *key, const char *text)
{
    char *plain = arena_allocate(&log->sheet->arena, strlen(text) + 1, 2);
    for (char *to = plain; *text; text++) {
        *to++ = *text;
        if (*text == '{' || *text == '}')
            *to++ = *text;
        else if (text_starts_with(text, "]("))
            *to++ = ' ';
    }
    json_open_object(log->json, key);
    json_string(log->json, "text", plain);
    json_close_object(log->json);
}

static const char *percent_encode(struct arena *arena, const char *path)
{
    char *encoded = arena_allocate(arena, strlen(path) + 1, strlen("%ff"));
    for (char *to = encoded; *path; path++) {
        const unsigned char byte = (unsigned char)*path;
        if (byte < 0x80 && (isalnum(byte) || strchr("/-._~+", byte)))
            *to++ = *path;
        else
            to = stpcpy(to, arena_format(arena, "%%%02X", byte));
    }
    return encoded;
}

static const char *uri_of(const struct log *log, const char *path)
{
    struct arena *arena = &log->sheet->arena;
    if (log->root && text_starts_with(path, log->root) && path[strlen(log->root)] == '/')
        path += strlen(log->root) + 1;
    while (text_starts_with(path, "./"))
        path += strlen("./");
    return arena_format(arena, "%s%s", *path == '/' ? "file://" : "", percent_encode(arena, path));
}

/* Leaves the location's object open. */
static void open_location(const struct log *log, const char *path, uint32_t line)
{
    json_open_object(log->json, NULL);
    json_open_object(log->json, "physicalLocation");
    json_open_object(log->json, "artifactLocation");
    json_string(log->json, "uri", uri_of(log, path));
    json_close_object(log->json);
    if (line) {
        json_open_object(log->json, "region");
        json_unsigned(log->json, "startLine", line);
        json_close_object(log->json);
    }
    json_close_object(log->json);
}

static void open_source(const struct log *log, const struct source_run *source)
{
    const char *top = log->sheet->scene->link->source_root;
    const bool is_whole = source->file[0] == '/' || !top;
    open_location(log, is_whole ? source->file : arena_format(&log->sheet->arena, "%s/%s", top, source->file),
                  source->line);
}

/* A scanner shows a result at its one location: that of the largest cause with a source, or else the checked
 * file. The other causes are related locations. */
static void write_locations(const struct log *log, const struct finding *finding)
{
    const struct source_run *const *sources = log->sources + finding->first_cause;
    uint32_t first = 0;
    while (first < finding->cause_count && !sources[first])
        first++;
    json_open_array(log->json, "locations");
    if (first < finding->cause_count)
        open_source(log, sources[first]);
    else
        open_location(log, checked_file(log->sheet->scene->link), 0);
    json_close_object(log->json);
    json_close_array(log->json);

    json_open_array(log->json, "relatedLocations");
    for (uint32_t i = first + 1; i < finding->cause_count && i < log->sheet->scene->limit; i++) {
        if (!sources[i])
            continue;
        open_source(log, sources[i]);
        json_unsigned(log->json, "id", i);
        json_close_object(log->json);
    }
    json_close_array(log->json);
}

/* GitHub reads only the fingerprint of this name, and otherwise makes one from the text of the source line.
 */
static void open_result(const struct log *log, unsigned rule, const char *level, const char *name,
                        const char *message)
{
    const char *file = path_base_name(checked_file(log->sheet->scene->link));
    const char *fingerprint =
        arena_format(&log->sheet->arena, "%016" PRIx64, hash_combine(hash_string(name), hash_string(file)));
    json_open_object(log->json, NULL);
    json_string(log->json, "ruleId", rule < RULES ? rule_words[rule] : doubt_rule);
    json_unsigned(log->json, "ruleIndex", rule);
    json_string(log->json, "level", level);
    write_message(log, "message", message);
    json_open_object(log->json, "partialFingerprints");
    json_string(log->json, "primaryLocationLineHash", fingerprint);
    json_close_object(log->json);
}

static void write_finding(const struct log *log, const struct reported_finding *reported)
{
    const struct finding *finding = reported->finding;
    open_result(log, finding->rule, severity_words[finding->severity], reported->name, reported->details);
    write_locations(log, finding);
    if (finding->accepted) {
        json_open_array(log->json, "suppressions");
        json_open_object(log->json, NULL);
        json_string(log->json, "kind", "external");
        json_string(log->json, "justification",
                    finding->accepted == ACCEPTED_BY_ALLOW ? "--allow" : "--new-only");
        json_close_object(log->json);
        json_close_array(log->json);
    }
    json_close_object(log->json);
}

static void write_results(const struct log *log)
{
    const struct gate *gate = log->sheet->scene->gate;
    const struct reported_finding *reported = report_findings(log->sheet);
    json_open_rows(log->json, "results");
    for (uint32_t i = 0; i < gate->findings.list.count; i++)
        write_finding(log, &reported[i]);
    for (uint32_t i = 0; i < gate->doubts.count; i++) {
        open_result(log, RULES, severity_words[SEVERITY_ERROR],
                    arena_format(&log->sheet->arena, "doubt #%u", i + 1),
                    escape_text(&log->sheet->arena, gate->doubts.items[i]));
        write_locations(log, &(struct finding){0});
        json_close_object(log->json);
    }
    json_close_array(log->json);
}

static void write_tool(const struct log *log)
{
    json_open_object(log->json, "tool");
    json_open_object(log->json, "driver");
    json_string(log->json, "name", "secmap");
    json_string(log->json, "version", PACKAGE_VERSION);
    json_open_rows(log->json, "rules");
    for (unsigned rule = 0; rule <= RULES; rule++) {
        json_open_object(log->json, NULL);
        json_string(log->json, "id", rule < RULES ? rule_words[rule] : doubt_rule);
        write_message(log, "shortDescription", rule_summaries[rule]);
        json_close_object(log->json);
    }
    json_close_array(log->json);
    json_close_object(log->json);
    json_close_object(log->json);
}

void sarif_gate(struct json *json, struct sheet *sheet, const char *root)
{
    const struct log log = {
        json, sheet, root,
        causes_find_sources(&sheet->arena, &sheet->scene->gate->findings, sheet->scene->link)};
    json_open_object(json, NULL);
    json_string(json, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    json_string(json, "version", "2.1.0");
    json_open_array(json, "runs");
    json_open_object(json, NULL);
    write_tool(&log);
    write_results(&log);
    json_close_object(json);
    json_close_array(json);
    json_close_object(json);
}
