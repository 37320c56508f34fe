/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/report/bugs.h"

#include <stdlib.h>

#include "tools/report/baseline.h"
#include "tools/system.h"

mir_finding_ids identify_record(const cJSON *finding, const char *origin)
{
    return mir_identify_finding(&(mir_finding_key){.check = text_of(finding, "check", ""),
                                                   .target = text_of(finding, "target", ""),
                                                   .pass = text_of(finding, "pass", NULL),
                                                   .file = text_of(finding, "file", NULL),
                                                   .symbol = text_of(finding, "symbol", NULL),
                                                   .line = count_of(finding, "line"),
                                                   .column = count_of(finding, "column"),
                                                   .pattern = text_of(finding, "pattern", NULL),
                                                   .origin = origin});
}

bool is_vague_finding(const cJSON *finding, const char *origin)
{
    const char *pattern = text_of(finding, "pattern", "");
    return !origin && (!*pattern || strcmp(pattern, "use") == 0 || strstr(pattern, "return"));
}

/* The findings at a place may differ in pattern, and so in their own bug ID. An entry that is the
   ID of a bug stands for its whole places. */
static bool is_suppressed(summary *sum, const cJSON *finding, mir_finding_ids ids)
{
    if (!sum->suppressions.count)
        return flag_of(finding, "suppressed");
    mir_finding_site site = {.check = text_of(finding, "check", NULL),
                             .pass = text_of(finding, "pass", NULL),
                             .target = text_of(finding, "target", NULL),
                             .function = text_of(finding, "function", NULL),
                             .symbol = text_of(finding, "symbol", NULL),
                             .file = text_of(finding, "file", NULL),
                             .source = text_of(finding, "source", NULL),
                             .bug = mir_id_text(&json_arena, ids.bug),
                             .place = mir_id_text(&json_arena, ids.place),
                             .package = text_of(finding, "package", NULL),
                             .compiler = text_of(finding, "compiler", NULL)};
    if (!mir_suppress(&sum->suppressions, &site))
        return flag_of(finding, "suppressed");
    const char *entry = mir_format(&json_arena, "id=%s", site.bug);
    for (unsigned i = 0; i < sum->suppressions.count; i++)
        if (strcmp(sum->suppressions.items[i].text, entry) == 0)
            add_to_set(sum->arena, &sum->bugs.suppressed_places, ids.place);
    return true;
}

static bool has_flag(const flag_list *flags, const char *flag)
{
    for (unsigned i = 0; i < flags->count; i++)
        if (strcmp(flags->items[i], flag) == 0)
            return true;
    return false;
}

/* Keeps of a bug's flags only those that are among `flags` too. */
static void share_flags(summary *sum, uint64_t bug_id, const flag_list *flags)
{
    if (!flags)
        return;
    mir_map_value *known = mir_map_at(sum->arena, &sum->bugs.flags, bug_id);
    flag_list *shared = known->pointer;
    if (!shared) {
        known->pointer = shared = MIR_NEW(sum->arena, flag_list, 1);
        shared->items = MIR_NEW(sum->arena, const char *, flags->count);
        for (unsigned i = 0; i < flags->count; i++)
            if (!has_flag(shared, flags->items[i]))
                shared->items[shared->count++] = intern(sum, flags->items[i]);
    }
    unsigned kept = 0;
    for (unsigned i = 0; i < shared->count; i++)
        if (has_flag(flags, shared->items[i]))
            shared->items[kept++] = shared->items[i];
    shared->count = kept;
}

/* Null if the finding lists none. They last as long as the record. */
static const flag_list *flags_of(const cJSON *finding)
{
    if (!cJSON_IsArray(member(finding, "options")))
        return NULL;
    flag_list *flags = MIR_NEW(&json_arena, flag_list, 1);
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, member(finding, "options"))
    {
        if (cJSON_IsString(item))
            *MIR_PUSH(&json_arena, flags) = item->valuestring;
    }
    return flags;
}

static place *find_place(summary *sum, uint64_t id)
{
    mir_map_value *known = mir_map_at(sum->arena, &sum->bugs.place_ids, id);
    if (!known->pointer) {
        place *first = MIR_NEW(sum->arena, place, 1);
        first->id = id;
        known->pointer = *MIR_PUSH(sum->arena, &sum->bugs.places) = first;
    }
    return known->pointer;
}

static void add_occurrence(summary *sum, place *where, const cJSON *finding)
{
    occurrence next = {where->occurrences, package_of(sum, finding), compiler_of(sum, finding), 0};
    if (!next.next || next.next->package != next.package || next.next->compiler != next.compiler)
        where->occurrences = MIR_COPY(sum->arena, occurrence, &next, 1);
    where->occurrences->findings++;
    where->findings++;
}

/* The least pattern is taken, whatever the order of the logs, so that a bug's ID repeats. Returns
   how the finding's pattern compares with the least so far. */
static int choose_bug(summary *sum, place *where, const cJSON *finding, uint64_t bug_id)
{
    const char *pattern = text_of(finding, "pattern", "");
    int order = where->pattern ? strcmp(pattern, where->pattern) : -1;
    if (order < 0) {
        if (where->pattern)
            share_flags(sum, bug_id, mir_map_get(&sum->bugs.flags, where->bug).constant);
        where->pattern = intern(sum, pattern);
        where->bug = bug_id;
        where->is_vague = is_vague_finding(finding, text_of(finding, "origin", NULL));
    }
    share_flags(sum, where->bug, flags_of(finding));
    return order;
}

static void choose_example(summary *sum, place *where, const cJSON *finding, record_address address,
                           int pattern_order)
{
    uint8_t evidence =
        (uint8_t)(4 * (member(finding, "reproducer") != NULL) +
                  2 * (member(finding, "after-mir") != NULL) + (member(finding, "after") != NULL));
    if (where->example.path &&
        (evidence == where->evidence ? pattern_order >= 0 : evidence < where->evidence))
        return;
    const char *function = text_of(finding, "function", "?");
    const char *file = text_of(finding, "file", "?");
    if (!sum->bugs.last_file || strcmp(file, sum->bugs.last_file) != 0)
        sum->bugs.last_file = MIR_COPY(sum->arena, char, file, strlen(file) + 1);
    where->evidence = evidence;
    where->example = (record_address){intern(sum, address.path), address.offset};
    where->function = MIR_COPY(sum->arena, char, function, strlen(function) + 1);
    where->file = sum->bugs.last_file;
    where->line = (uint32_t)count_of(finding, "line");
    where->column = (uint32_t)count_of(finding, "column");
}

void add_finding(summary *sum, const cJSON *finding, record_address address)
{
    mir_finding_ids ids = identify_record(finding, text_of(finding, "origin", NULL));
    bool is_known = sum->baseline && match_baseline(sum->baseline, finding);
    place *where = is_suppressed(sum, finding, ids) ? NULL : find_place(sum, ids.place);
    if (sum->as_baseline)
        add_to_baseline(sum->as_baseline, finding, where);
    if (!where) {
        sum->suppressed++;
        return;
    }
    where->is_known |= is_known;
    add_occurrence(sum, where, finding);
    choose_example(sum, where, finding, address, choose_bug(sum, where, finding, ids.bug));
}

void tally_places(mir_arena *arena, place *const *places, size_t count, tally *packages,
                  tally *compilers)
{
    for (size_t i = 0; i < count; i++) {
        for (const occurrence *each = places[i]->occurrences; each; each = each->next) {
            if (packages)
                add_to_tally(arena, packages, each->package->name, each->findings);
            if (compilers)
                add_to_tally(arena, compilers, each->compiler, each->findings);
        }
    }
}

static int ascending(uint64_t first, uint64_t second)
{
    return (first > second) - (first < second);
}

static int by_bug_and_example(const void *left, const void *right)
{
    const place *first = *(place *const *)left;
    const place *second = *(place *const *)right;
    int order = ascending(first->bug, second->bug);
    order = order ? order : ascending(second->evidence, first->evidence);
    order = order ? order : ascending(second->findings, first->findings);
    order = order || first->file == second->file ? order : strverscmp(first->file, second->file);
    order = order ? order : ascending(first->line, second->line);
    return order ? order : ascending(first->column, second->column);
}

static int most_widespread_first(const void *left, const void *right)
{
    const bug *first = left;
    const bug *second = right;
    int order = ascending(second->package_count, first->package_count);
    order = order ? order : ascending(second->findings, first->findings);
    return order ? order : ascending(first->id, second->id);
}

static void count_places(summary *sum)
{
    bug_table *table = &sum->bugs;
    unsigned kept = 0;
    for (unsigned i = 0; i < table->places.count; i++) {
        place *where = table->places.items[i];
        if (set_has(&table->suppressed_places, where->id)) {
            sum->suppressed += where->findings;
            continue;
        }
        table->places.items[kept++] = where;
        for (const occurrence *each = where->occurrences; each; each = each->next)
            add_to_counter(sum, each->package, COUNT_FINDINGS, each->findings);
    }
    table->places.count = kept;
}

static bug collect_bug(const bug_table *table, unsigned first)
{
    place **places = table->places.items + first;
    bug made = {.id = places[0]->bug, .places = places};
    for (;
         first + made.place_count < table->places.count && places[made.place_count]->bug == made.id;
         made.place_count++)
        made.findings += places[made.place_count]->findings;
    made.flags = mir_map_get(&table->flags, made.id).constant;
    mir_arena_mark mark = mir_arena_here(&json_arena);
    tally packages = {0};
    tally_places(&json_arena, places, made.place_count, &packages, NULL);
    made.package_count = packages.rows.count;
    mir_arena_release(&json_arena, mark);
    return made;
}

void group_places(summary *sum)
{
    bug_table *table = &sum->bugs;
    mir_discard(sum->arena, table->place_ids.entries,
                table->place_ids.capacity * sizeof(mir_map_entry));
    table->place_ids = (mir_map){0};
    count_places(sum);
    if (!table->places.count)
        return;
    qsort((void *)table->places.items, table->places.count, sizeof(place *), by_bug_and_example);
    for (unsigned first = 0; first < table->places.count;) {
        bug made = collect_bug(table, first);
        *MIR_PUSH(sum->arena, &table->list) = made;
        first += made.place_count;
    }
    qsort(table->list.items, table->list.count, sizeof(bug), most_widespread_first);
}

const char *evidence_name(const cJSON *finding, const char *key)
{
    const char *name = text_of(finding, key, NULL);
    bool leaves = name && (*name == '/' || strncmp(name, "../", 3) == 0 || strstr(name, "/../"));
    return leaves ? NULL : name;
}
