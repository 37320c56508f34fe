/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/report/summary.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "tools/system.h"

typedef struct running_compile {
    uint64_t id;
    char name[];
} running_compile;

static int by_compile(const void *left, const void *right)
{
    uint64_t first = ((const running_compile *)left)->id;
    uint64_t second = ((const running_compile *)right)->id;
    return (first > second) - (first < second);
}

static const char *package_of(const cJSON *record)
{
    return text_of(record, "package", "unknown package");
}

/* It lasts as long as the record. This runs for every compile, and printf would be slow. */
static const char *compiler_of(const cJSON *record)
{
    const char *version = text_of(record, "compiler", "?");
    const char *target = text_of(record, "target", "");
    size_t size = sizeof "GCC  for " + strlen(version) + strlen(target);
    char *name = MIR_NEW_RAW(&json_arena, char, size);
    stpcpy(stpcpy(stpcpy(stpcpy(name, "GCC "), version), *target ? " for " : ""), target);
    return name;
}

static const char *visit_start(summary *sum, const cJSON *record, uint64_t id)
{
    running_compile key = {id};
    if (set_has(&sum->seen, id) || tfind(&key, &sum->running, by_compile))
        return NULL;
    const char *package = package_of(record);
    const char *source = text_of(record, "source", "?");
    size_t size = strlen(package) + strlen(source) + sizeof ": ";
    running_compile *compile = malloc(sizeof *compile + size);
    if (!compile)
        mir_arena_exhausted(sum->arena);
    compile->id = id;
    (void)snprintf(compile->name, size, "%s: %s", package, source);
    if (!tsearch(compile, &sum->running, by_compile))
        mir_arena_exhausted(sum->arena);
    return NULL;
}

static void stop_running(summary *sum, uint64_t id)
{
    running_compile key = {id};
    running_compile **node = tfind(&key, &sum->running, by_compile);
    if (!node)
        return;
    running_compile *compile = *node;
    (void)tdelete(&key, &sum->running, by_compile);
    free(compile);
}

static bool holds_counts(const cJSON *counts)
{
    uint64_t count = 0;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, counts)
    {
        if (!count_in(item, &count))
            return false;
    }
    return cJSON_IsObject(counts);
}

static void add_counts(summary *sum, tally *totals, const cJSON *counts)
{
    uint64_t count = 0;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, counts)
    {
        if (item->string && count_in(item, &count))
            add_to_tally(sum->arena, totals, item->string, count);
    }
}

static const char *visit_end(summary *sum, const cJSON *record, uint64_t id)
{
    uint64_t checked = 0;
    uint64_t compared = 0;
    const cJSON *skipped = cJSON_GetObjectItemCaseSensitive(record, "skipped");
    const cJSON *undecided = cJSON_GetObjectItemCaseSensitive(record, "undecided");
    if (!count_in(cJSON_GetObjectItemCaseSensitive(record, "checked"), &checked) ||
        !count_in(cJSON_GetObjectItemCaseSensitive(record, "compared"), &compared) ||
        !holds_counts(skipped) || !holds_counts(undecided))
        return "this record's counts are missing or are not counts";
    if (!add_to_set(sum->arena, &sum->seen, id))
        return NULL;
    stop_running(sum, id);
    sum->failed += flag_of(record, "failed");
    sum->checked += checked;
    sum->compared += compared;
    add_counts(sum, &sum->skipped, skipped);
    add_counts(sum, &sum->undecided, undecided);
    add_counts(sum, &sum->lost_locations,
               cJSON_GetObjectItemCaseSensitive(record, "lost-locations"));
    add_to_tally(sum->arena, &sum->packages, package_of(record), 1);
    add_to_tally(sum->arena, &sum->compilers, compiler_of(record), 1);
    return flag_of(record, "records-lost") ? "this compile could not write all its records" : NULL;
}

static const char *visit_unchecked(summary *sum, const cJSON *record, uint64_t id)
{
    if (!add_to_set(sum->arena, &sum->seen, id))
        return NULL;
    const char *name =
        mir_format(&json_arena, "%s: %s", compiler_of(record), text_of(record, "reason", "?"));
    add_to_tally(sum->arena, &sum->unchecked, name, 1);
    return NULL;
}

static mir_finding_site site_of(const cJSON *finding)
{
    return (mir_finding_site){.check = text_of(finding, "check", NULL),
                              .pass = text_of(finding, "pass", NULL),
                              .target = text_of(finding, "target", NULL),
                              .function = text_of(finding, "function", NULL),
                              .symbol = text_of(finding, "symbol", NULL),
                              .file = text_of(finding, "file", NULL),
                              .source = text_of(finding, "source", NULL)};
}

static uint64_t kind_of(const mir_finding_site *where)
{
    uint64_t architecture = mir_hash_text(where->target, strcspn(where->target, "-"));
    return mix_text(mix_text(architecture, where->check), where->pass ? where->pass : "");
}

static uint64_t place_id(uint64_t kind, const cJSON *finding)
{
    const char *file = text_of(finding, "file", text_of(finding, "symbol", ""));
    const char *slash = strrchr(file, '/');
    uint64_t id = mix_text(kind, slash ? slash + 1 : file);
    return mir_mix(mir_mix(id, count_of(finding, "line")), count_of(finding, "column"));
}

static place *find_place(summary *sum, uint64_t kind, uint64_t id)
{
    mir_map_value *known = mir_map_at(sum->arena, &sum->place_ids, id);
    if (!known->pointer) {
        place *first = MIR_NEW(sum->arena, place, 1);
        *first = (place){.id = id, .kind = kind};
        known->pointer = first;
        *MIR_PUSH(sum->arena, &sum->places) = first;
    }
    return known->pointer;
}

/* The least pattern is taken, whatever the order of the logs, so that a bug's ID repeats. */
static void choose_example(summary *sum, place *where, const cJSON *finding, record_address address)
{
    const char *pattern = text_of(finding, "pattern", "");
    bool has_reproducer = text_of(finding, "reproducer", NULL) != NULL;
    int order = where->pattern ? strcmp(pattern, where->pattern) : -1;
    if (order < 0)
        where->pattern = mir_format(sum->arena, "%s", pattern);
    if (where->example.path &&
        (has_reproducer == where->has_reproducer ? order >= 0 : !has_reproducer))
        return;
    where->has_reproducer = has_reproducer;
    where->example = (record_address){mir_format(sum->arena, "%s", address.path), address.offset};
    where->function = mir_format(sum->arena, "%s", text_of(finding, "function", "?"));
    where->position =
        mir_format(sum->arena, "%s:%" PRIu64 ":%" PRIu64, text_of(finding, "file", "?"),
                   count_of(finding, "line"), count_of(finding, "column"));
}

static const char *visit_finding(summary *sum, const cJSON *finding, uint64_t compile,
                                 record_address address)
{
    mir_finding_site site = site_of(finding);
    if (!site.check || !site.target || !text_of(finding, "message", NULL))
        return "this finding has no check, target or message";
    if (!add_to_set(sum->arena, &sum->seen, mir_mix(compile, count_of(finding, "number"))))
        return NULL;
    uint64_t kind = kind_of(&site);
    uint64_t id = place_id(kind, finding);
    add_to_set(sum->arena, &sum->struck, id);
    add_to_set(sum->arena, &sum->struck, mix_text(kind, text_of(finding, "pattern", "")));
    if (mir_suppress(&sum->suppressions, &site) || flag_of(finding, "suppressed")) {
        sum->suppressed++;
        return NULL;
    }
    place *where = find_place(sum, kind, id);
    sum->findings++;
    where->findings++;
    add_to_tally(sum->arena, &where->packages, package_of(finding), 1);
    add_to_tally(sum->arena, &where->compilers, compiler_of(finding), 1);
    choose_example(sum, where, finding, address);
    return NULL;
}

static const char *visit(void *context, const cJSON *record, record_address address)
{
    const char *kind = text_of(record, "record", "");
    const char *compile = text_of(record, "compile", NULL);
    if (!compile)
        return "this record names no compile";
    uint64_t id = mix_text(0, compile);
    if (strcmp(kind, "start") == 0)
        return visit_start(context, record, id);
    if (strcmp(kind, "end") == 0)
        return visit_end(context, record, id);
    if (strcmp(kind, "finding") == 0)
        return visit_finding(context, record, id, address);
    if (strcmp(kind, "unchecked") == 0)
        return visit_unchecked(context, record, id);
    return "this record is of an unknown kind";
}

static void count_unfinished(summary *sum)
{
    while (sum->running) {
        const running_compile *compile = *(running_compile **)sum->running;
        add_to_tally(sum->arena, &sum->unfinished, compile->name, 1);
        stop_running(sum, compile->id);
    }
}

static int best_example_first(const void *left, const void *right)
{
    const place *first = *(place *const *)left;
    const place *second = *(place *const *)right;
    if (first->has_reproducer != second->has_reproducer)
        return first->has_reproducer ? -1 : 1;
    if (first->findings != second->findings)
        return first->findings > second->findings ? -1 : 1;
    return strverscmp(first->position, second->position);
}

static int most_widespread_first(const void *left, const void *right)
{
    const bug *first = left;
    const bug *second = right;
    if (first->packages.rows.count != second->packages.rows.count)
        return first->packages.rows.count > second->packages.rows.count ? -1 : 1;
    if (first->findings != second->findings)
        return first->findings > second->findings ? -1 : 1;
    return (first->id > second->id) - (first->id < second->id);
}

static void merge_tally(summary *sum, tally *into, tally *from)
{
    sort_tally(from);
    for (unsigned i = 0; i < from->rows.count; i++)
        add_to_tally(sum->arena, into, from->rows.items[i].name, from->rows.items[i].count);
}

static void group_places(summary *sum)
{
    if (!sum->places.count)
        return;
    qsort((void *)sum->places.items, sum->places.count, sizeof(place *), best_example_first);
    mir_map numbers = {0};
    for (unsigned i = 0; i < sum->places.count; i++) {
        place *where = sum->places.items[i];
        uint64_t id = mix_text(where->kind, where->pattern);
        mir_map_value *number = mir_map_at(sum->arena, &numbers, id);
        if (!number->number) {
            *MIR_PUSH(sum->arena, &sum->bugs) = (bug){.id = id};
            number->number = sum->bugs.count;
        }
        bug *owner = &sum->bugs.items[number->number - 1];
        *MIR_PUSH(sum->arena, &owner->places) = where;
        owner->findings += where->findings;
        merge_tally(sum, &owner->packages, &where->packages);
        merge_tally(sum, &owner->compilers, &where->compilers);
    }
    for (bug *each = sum->bugs.items; each < sum->bugs.items + sum->bugs.count; each++) {
        sort_tally(&each->packages);
        sort_tally(&each->compilers);
    }
    qsort(sum->bugs.items, sum->bugs.count, sizeof(bug), most_widespread_first);
}

bool summarise_logs(summary *sum, char *const *paths, int count)
{
    sum->reader = (log_reader){.visit = visit, .context = sum};
    bool found = true;
    for (int i = 0; i < count && found; i++)
        found = read_logs(&sum->reader, paths[i]);
    count_unfinished(sum);
    group_places(sum);
    tally *const tallies[] = {&sum->compilers,      &sum->skipped,   &sum->undecided,
                              &sum->lost_locations, &sum->unchecked, &sum->unfinished};
    for (size_t i = 0; i < sizeof tallies / sizeof(tally *); i++)
        sort_tally(tallies[i]);
    return found;
}

bool has_struck(const summary *sum, const bug *other)
{
    for (unsigned i = 0; i < other->places.count; i++)
        if (set_has(&sum->struck, other->places.items[i]->id))
            return true;
    return set_has(&sum->struck, other->id);
}

bool is_incomplete(const summary *sum)
{
    return sum->reader.damaged || sum->reader.incomplete;
}

const char *id_text(mir_arena *arena, uint64_t id)
{
    return mir_format(arena, "%010" PRIx64, id >> 24);
}

const char *evidence_path(mir_arena *arena, const place *where, const cJSON *finding,
                          const char *key)
{
    const char *name = text_of(finding, key, NULL);
    const char *log = where->example.path;
    const char *slash = strrchr(log, '/');
    /* A log from elsewhere may name only files of its own. */
    if (!name || strncmp(name, "../", 3) == 0 || strstr(name, "/../"))
        return NULL;
    return mir_format(arena, "%.*s/%s", slash ? (int)(slash - log) : 1, slash ? log : ".", name);
}
