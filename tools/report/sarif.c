/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The report in SARIF 2.1.0. A check is a rule and a place is a result. What was not checked is in
   the notifications of the invocation. Results are printed one at a time. */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/verify/verify.h"
#include "plugin/log/ids.h"
#include "plugin/unit/command_line.h"
#include "tools/report/report.h"
#include "tools/system.h"

#define SCHEMA                                                                                     \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define ROOT_ID "%SRCROOT%"

static mir_arena *const arena = &json_arena;

/* In a SARIF message, {0} is a placeholder and [TEXT](TARGET) a link. Users' names stay text. */
static void add_message(cJSON *object, const char *key, const char *text)
{
    char *escaped = MIR_NEW(arena, char, 2 * strlen(text) + 1);
    for (char *end = escaped; *text; text++) {
        *end++ = *text;
        if (*text == '{' || *text == '}')
            *end++ = *text;
        else if (*text == ']' && text[1] == '(')
            *end++ = ' ';
    }
    cJSON_AddStringToObject(cJSON_AddObjectToObject(object, key), "text", escaped);
}

/* An absolute path without ".", ".." or a last slash. The files need not be on this machine. */
static const char *normal_path(const char *path)
{
    char *rest = mir_format(arena, "%s", path);
    char *normal = MIR_NEW(arena, char, strlen(path) + 2);
    for (const char *name; (name = strsep(&rest, "/"));) {
        if (strcmp(name, "..") == 0)
            *(*normal ? strrchr(normal, '/') : normal) = '\0';
        else if (*name && strcmp(name, ".") != 0)
            stpcpy(stpcpy(strchr(normal, '\0'), "/"), name);
    }
    return normal;
}

static const char *uri_of(const char *path)
{
    char *encoded = MIR_NEW(arena, char, strlen(path) * strlen("%NN") + 1);
    char *end = encoded;
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++) {
        if (isalnum(*byte) || strchr("/-._~", *byte))
            *end++ = (char)*byte;
        else
            end += snprintf(end, sizeof "%NN", "%%%02X", *byte);
    }
    return mir_format(arena, "%s%s", *path == '/' ? "file://" : "", encoded);
}

static void add_artifact(cJSON *physical, const char *root, const char *directory, const char *file)
{
    cJSON *artifact = cJSON_AddObjectToObject(physical, "artifactLocation");
    if (*file == '/' || *directory == '/')
        file = normal_path(mir_format(arena, "%s/%s", *file == '/' ? "" : directory, file));
    if (mir_starts_with(file, root) && file[strlen(root)] == '/') {
        file += strlen(root) + 1;
        cJSON_AddStringToObject(artifact, "uriBaseId", ROOT_ID);
    }
    cJSON_AddStringToObject(artifact, "uri", uri_of(file));
}

static void add_location(cJSON *result, const char *root, const place *where, const cJSON *finding)
{
    cJSON *location = append_object(cJSON_AddArrayToObject(result, "locations"));
    const char *file = text_of(finding, "file", text_of(finding, "source", NULL));
    if (file) {
        cJSON *physical = cJSON_AddObjectToObject(location, "physicalLocation");
        add_artifact(physical, root, text_of(finding, "directory", ""), file);
        /* Both count from 1, and are 0 where GCC does not know them. */
        cJSON *region = where->line ? cJSON_AddObjectToObject(physical, "region") : NULL;
        if (region)
            cJSON_AddNumberToObject(region, "startLine", where->line);
        if (region && where->column)
            cJSON_AddNumberToObject(region, "startColumn", where->column);
    }
    cJSON *function = append_object(cJSON_AddArrayToObject(location, "logicalLocations"));
    cJSON_AddStringToObject(function, "name", where->function);
    cJSON_AddStringToObject(function, "decoratedName", text_of(finding, "symbol", where->function));
    cJSON_AddStringToObject(function, "kind", "function");
}

/* The warning, and each of its notes on a line. */
static const char *result_text(const cJSON *finding, bug_section section)
{
    static const char *const prefixes[SECTION_COUNT] = {
        "", "gone since the baseline: ", "in the baseline, and not checked again: "};
    const char *text = mir_format(arena, "%s%s", prefixes[section],
                                  printable(arena, text_of(finding, "message", "?")));
    const cJSON *note = NULL;
    cJSON_ArrayForEach(note, member(finding, "notes"))
    {
        if (cJSON_IsString(note))
            text = mir_format(arena, "%s\n%s", text, printable(arena, note->valuestring));
    }
    return text;
}

static const char *baseline_state(bug_section section, const bug *found, const place *where)
{
    if (section == SECTION_GONE)
        return "absent";
    bool is_new = section == SECTION_BUGS && status_of_new_bug(found) == BUG_NEW;
    return is_new && !where->is_known ? "new" : "unchanged";
}

static void add_properties(cJSON *result, const bug *found, const place *where,
                           const cJSON *finding)
{
    static const char *const shown[] = {"pass", "target", "compiler", "pattern", "origin"};
    cJSON *properties = make_place(where);
    cJSON_AddStringToObject(properties, "bug", mir_id_text(arena, found->id));
    for (size_t i = 0; i < sizeof shown / sizeof *shown; i++)
        if (text_of(finding, shown[i], NULL))
            cJSON_AddStringToObject(properties, shown[i], text_of(finding, shown[i], NULL));
    cJSON_AddItemToObject(result, "properties", properties);
}

/* `ordinal` counts the bug's places in files of this name. So the fingerprint survives a change of
   folder, and lines that move. */
static cJSON *make_result(const report *whole, bug_section section, const bug *found,
                          const place *where, uint32_t ordinal)
{
    static const char *const kinds[SECTION_COUNT] = {"fail", "pass", "open"};
    const cJSON *finding = read_record_again(where->example);
    const char *check = text_of(finding, "check", "?");
    mir_check_id rule = mir_check_named(check, strlen(check));
    cJSON *result = cJSON_CreateObject();
    cJSON_AddStringToObject(result, "ruleId", check);
    if (rule != MIR_CHECK_COUNT)
        cJSON_AddNumberToObject(result, "ruleIndex", rule);
    cJSON_AddStringToObject(result, "kind", kinds[section]);
    cJSON_AddStringToObject(result, "level", section == SECTION_BUGS ? "warning" : "none");
    add_message(result, "message", result_text(finding, section));
    add_location(result, normal_path(whole->source_root), where, finding);
    uint64_t in_file = mir_mix_text(found->id, mir_base_name(where->file));
    cJSON_AddStringToObject(cJSON_AddObjectToObject(result, "partialFingerprints"),
                            "mirverifyPlace/v1",
                            mir_format(arena, "%016" PRIx64 ":%" PRIu32, in_file, ordinal));
    if (whole->has_baseline)
        cJSON_AddStringToObject(result, "baselineState", baseline_state(section, found, where));
    cJSON_AddNumberToObject(result, "occurrenceCount", where->findings);
    add_properties(result, found, where, finding);
    return result;
}

static int compare_file_names(const place *first, const place *second)
{
    return strcmp(mir_base_name(first->file), mir_base_name(second->file));
}

static int by_position(const void *left, const void *right)
{
    const place *first = *(place *const *)left;
    const place *second = *(place *const *)right;
    const uint64_t keys[][2] = {
        {first->line, second->line}, {first->column, second->column}, {first->id, second->id}};
    int order = compare_file_names(first, second);
    for (size_t i = 0; !order && i < sizeof keys / sizeof *keys; i++)
        order = (keys[i][0] > keys[i][1]) - (keys[i][0] < keys[i][1]);
    return order;
}

static void print_results(const report *whole, bug_section section, const bug *found,
                          const char **separator)
{
    mir_arena_mark before_bug = mir_arena_here(arena);
    place **places = MIR_COPY(arena, place *, found->places, found->place_count);
    qsort((void *)places, found->place_count, sizeof(place *), by_position);
    mir_arena_mark before_place = mir_arena_here(arena);
    uint32_t ordinal = 0;
    for (uint32_t i = 0; i < found->place_count; i++) {
        ordinal = i && compare_file_names(places[i - 1], places[i]) == 0 ? ordinal + 1 : 1;
        printf("%s\n\t\t%s", *separator,
               cJSON_PrintUnformatted(make_result(whole, section, found, places[i], ordinal)));
        *separator = ",";
        mir_arena_release(arena, before_place);
    }
    mir_arena_release(arena, before_bug);
}

static void add_tool(cJSON *run)
{
    cJSON *driver = cJSON_AddObjectToObject(cJSON_AddObjectToObject(run, "tool"), "driver");
    cJSON_AddStringToObject(driver, "name", "mirverify");
    cJSON_AddStringToObject(driver, "version", MIR_VERSION);
    cJSON *rules = cJSON_AddArrayToObject(driver, "rules");
    for (const mir_check *check = mir_checks; check < mir_checks + MIR_CHECK_COUNT; check++) {
        const char *id = mir_check_name(check->id);
        cJSON *rule = append_object(rules);
        cJSON_AddStringToObject(rule, "id", id);
        add_message(rule, "shortDescription", check->meaning);
        add_message(rule, "fullDescription",
                    mir_format(arena, "A pass of GCC has broken this rule: %s", check->meaning));
        add_message(rule, "help",
                    mir_format(arena,
                               "A finding points to a bug in the compiler. 'mirverify explain %s' "
                               "describes the check, and 'mirverify reduce' writes a bug report.",
                               id));
        cJSON_AddBoolToObject(cJSON_AddObjectToObject(rule, "defaultConfiguration"), "enabled",
                              check->on_by_default);
        cJSON_AddItemToObject(cJSON_AddObjectToObject(rule, "properties"), "tags",
                              cJSON_CreateStringArray(&check->group, 1));
    }
}

static void notify(cJSON *notifications, const char *level, const char *id, const char *text)
{
    cJSON *notification = append_object(notifications);
    cJSON_AddStringToObject(cJSON_AddObjectToObject(notification, "descriptor"), "id", id);
    cJSON_AddStringToObject(notification, "level", level);
    add_message(notification, "message", printable(arena, text));
}

static void notify_of_gaps(cJSON *notifications, const cJSON *counts)
{
    static const report_table totals[] = {
        {"skipped", "Functions that were skipped"},
        {"undecided", "Pass runs that are undecided"},
        {"tested", "Pass runs that were only tested"},
        {"packages-without-functions", "Packages in which no function was compiled"}};
    for (size_t i = 0; i < sizeof totals / sizeof *totals; i++) {
        uint64_t count = number_in(member(counts, totals[i].key));
        if (count)
            notify(notifications, "warning", totals[i].key,
                   mir_format(arena, "%s: %" PRIu64, totals[i].title, count));
    }
    for (const cJSON *row = member(counts, "narrowed")->child; row; row = row->next)
        notify(notifications, "warning", "narrowed",
               mir_format(arena, "The checking was narrowed by %s", row->string));
    for (const gap_table *table = gap_tables; table->key; table++)
        for (const cJSON *row = member(counts, table->key)->child; row; row = row->next)
            notify(notifications, "note", table->key, gap_line(arena, row));
}

static void add_invocation(cJSON *run, const report *whole)
{
    const cJSON *head = whole->head;
    const cJSON *problems = member(head, "incomplete");
    bool is_empty = strcmp(text_of(head, "verdict", ""), "nothing-checked") == 0;
    cJSON *invocation = append_object(cJSON_AddArrayToObject(run, "invocations"));
    cJSON_AddBoolToObject(invocation, "executionSuccessful", !is_empty && !problems->child);
    cJSON_AddNumberToObject(invocation, "exitCode", whole->exit_status);
    cJSON *notifications = cJSON_AddArrayToObject(invocation, "toolExecutionNotifications");
    notify(
        notifications, is_empty ? "error" : "note", "verdict",
        mir_format(arena, "%s; %s", verdict_line(arena, head, false), coverage_line(arena, head)));
    for (const cJSON *row = problems->child; row; row = row->next)
        notify(notifications, "error", text_of(row, "problem", "?"),
               mir_format(arena, "%s. What to do: %s.", problem_line(arena, row),
                          text_of(row, "advice", "")));
    notify_of_gaps(notifications, member(head, "coverage"));
}

void print_sarif_report(const report *whole)
{
    cJSON *run = cJSON_CreateObject();
    add_tool(run);
    add_invocation(run, whole);
    cJSON_AddStringToObject(
        cJSON_AddObjectToObject(cJSON_AddObjectToObject(run, "originalUriBaseIds"), ROOT_ID), "uri",
        uri_of(mir_format(arena, "%s/", normal_path(whole->source_root))));
    cJSON_AddStringToObject(run, "columnKind", "unicodeCodePoints");
    cJSON_AddItemReferenceToObject(run, "properties", (cJSON *)whole->head);
    printf("{\"$schema\": \"" SCHEMA "\",\n\"version\": \"2.1.0\",\n\"runs\": [");
    print_members(run);
    printf(",\n\t\"results\":\t[");
    const char *separator = "";
    for (int section = 0; section < SECTION_COUNT; section++)
        for (unsigned i = 0; i < whole->sections[section].count; i++)
            print_results(whole, (bug_section)section, whole->sections[section].items[i],
                          &separator);
    printf("]\n}]}\n");
}
