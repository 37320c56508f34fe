/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/report/baseline.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "plugin/log/format.h"
#include "plugin/unit/command_line.h"
#include "tools/system.h"

/* Two findings are of one fault if they share either key. */
typedef struct finding_keys {
    uint64_t place, bug;
} finding_keys;

typedef struct old_finding {
    uint64_t source; /* See source_key. */
    finding_keys keys;
    const place *where;
    uint32_t check, pass, function, first_pass; /* Hashes. */
    bool needs_solver;
    /* The files of that name that have the function, and those in which it was checked again. */
    uint32_t files, rechecked_files;
} old_finding;

static uint32_t name_hash(const char *name)
{
    return (uint32_t)mir_mix_text(0, name);
}

static bool is_format_1(const cJSON *record)
{
    return count_of(record, MIR_LOG_KEY) == 1;
}

/* The value of from=. Release 0.1 always began at allocation. */
static uint32_t first_pass_of(const cJSON *record)
{
    return name_hash(text_of(record, "from", "ira"));
}

/* The same for a source file in two rebuilds, wherever each was unpacked. A package that is named
   for its working directory, and the input of a link-time compile, have no lasting name. */
static uint64_t source_key(const cJSON *record)
{
    const char *target = text_of(record, "target", "");
    const char *name = text_of(record, "package", "");
    const char *source = mir_base_name(text_of(record, "source", ""));
    const char *suffix = strrchr(source, '.');
    uint64_t key =
        mir_mix_text(mir_hash_text(target, strcspn(target, "-")), *name == '/' ? "" : name);
    return mir_mix_text(key, suffix && strcmp(suffix, ".o") == 0 ? "" : source);
}

/* Format 1 has no origins, so against it a finding is judged by the keys that it would have there.
   The ID of a vague bug counts only within one function. */
static finding_keys keys_of(const cJSON *finding, bool as_format_1)
{
    const char *origin = as_format_1 ? NULL : text_of(finding, "origin", NULL);
    mir_finding_ids ids = identify_record(finding, origin);
    if (is_vague_finding(finding, origin))
        ids.bug =
            mir_mix_text(mir_mix(ids.bug, source_key(finding)), text_of(finding, "function", ""));
    return (finding_keys){mir_mix(ids.place, as_format_1), mir_mix(ids.bug, as_format_1)};
}

void add_to_baseline(baseline *old, const cJSON *finding, const place *where)
{
    summary *logs = &old->logs;
    finding_keys keys = keys_of(finding, is_format_1(finding));
    add_to_set(logs->arena, &old->keys, keys.place);
    add_to_set(logs->arena, &old->keys, keys.bug);
    if (!where)
        return;
    old_finding kept = {.source = source_key(finding),
                        .keys = keys,
                        .where = where,
                        .needs_solver = member(finding, "open-run") != NULL,
                        .check = name_hash(text_of(finding, "check", "")),
                        .pass = name_hash(text_of(finding, "pass", "")),
                        .first_pass = first_pass_of(finding),
                        .function = mir_function_hash(text_of(finding, "symbol", ""))};
    const old_finding *before = old->findings.items;
    *MIR_PUSH(logs->arena, &old->findings) = kept;
    if (old->findings.items != before)
        mir_discard(logs->arena, before, (old->findings.count - 1) * sizeof kept);
}

static int by_source(const void *left, const void *right)
{
    uint64_t first = ((const old_finding *)left)->source;
    uint64_t second = ((const old_finding *)right)->source;
    return (first > second) - (first < second);
}

static bool lists_function(const cJSON *end, uint32_t function)
{
    const char *hashes = text_of(end, "checked-functions", "");
    char digits[MIR_FUNCTION_HASH_DIGITS + 1];
    (void)snprintf(digits, sizeof digits, "%08" PRIx32, function);
    for (const char *at = hashes; (at = strstr(at, digits)); at++)
        if ((at - hashes) % MIR_FUNCTION_HASH_DIGITS == 0)
            return true;
    return false;
}

/* The index of the first finding with this source key, or of the next greater. */
static unsigned first_finding_in(const baseline *old, uint64_t source)
{
    unsigned first = 0;
    for (unsigned after = old->findings.count; first < after;) {
        unsigned middle = first + (after - first) / 2;
        if (old->findings.items[middle].source < source)
            first = middle + 1;
        else
            after = middle;
    }
    return first;
}

/* The same for each compile of one file in a rebuild, as far as the spelling of its path tells. */
static uint64_t path_key(const cJSON *end)
{
    const char *source = text_of(end, "source", "");
    const char *directory = *source == '/' ? "" : text_of(end, "directory", "");
    char *rest = mir_format(&json_arena, "%s/%s", directory, source);
    MIR_LIST(uint64_t) folders = {0};
    *MIR_PUSH(&json_arena, &folders) = 0;
    for (const char *part; (part = strsep(&rest, "/")) && rest;) {
        uint64_t key = mir_mix_text(folders.items[folders.count - 1], part);
        if (strcmp(part, "..") == 0)
            folders.count -= folders.count > 1;
        else if (*part && strcmp(part, ".") != 0)
            *MIR_PUSH(&json_arena, &folders) = key;
    }
    return folders.items[folders.count - 1];
}

static bool has_gap(const cJSON *gaps, const old_finding *finding, bool in_any_pass)
{
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, gaps)
    {
        if (mir_function_hash(text_of(item, "symbol", "")) == finding->function &&
            (in_any_pass || name_hash(text_of(item, "pass", "")) == finding->pass))
            return true;
    }
    return false;
}

static bool would_show(const cJSON *end, const old_finding *finding)
{
    /* The order of passes is not logged, so only the same range or the whole will do. */
    if (first_pass_of(end) != finding->first_pass && first_pass_of(end) != name_hash("expand"))
        return false;
    /* Format 1 names no functions, so only a compile with no gap at all will do. */
    if (is_format_1(end))
        return count_of(end, "checked") && !member(end, "skipped")->child &&
               !member(end, "undecided")->child;
    const cJSON *check = NULL;
    cJSON_ArrayForEach(check, member(end, "disabled"))
    {
        if (cJSON_IsString(check) && name_hash(check->valuestring) == finding->check)
            return false;
    }
    const cJSON *run = NULL;
    cJSON_ArrayForEach(run, member(end, "open-runs"))
    {
        if (finding->needs_solver && name_hash(text_of(run, "pass", "")) == finding->pass)
            return false;
    }
    return lists_function(end, finding->function) &&
           !has_gap(member(end, "skipped-functions"), finding, true) &&
           !has_gap(member(end, "undecided-runs"), finding, false);
}

/* A package may have many a main.c, and two rebuilds need not share any path. So each side counts
   its files of that name that have the function. */
static void count_file(baseline *old, const cJSON *end, bool is_new)
{
    uint64_t source = source_key(end);
    unsigned first = first_finding_in(old, source);
    if (first == old->findings.count || old->findings.items[first].source != source)
        return;
    uint64_t path = mir_mix(path_key(end), is_new);
    for (unsigned i = first; i < old->findings.count && old->findings.items[i].source == source;
         i++) {
        old_finding *finding = &old->findings.items[i];
        if ((is_new ? would_show(end, finding) : lists_function(end, finding->function)) &&
            add_to_set(old->logs.arena, &old->counted_files, mir_mix(path, i)))
            ++*(is_new ? &finding->rechecked_files : &finding->files);
    }
}

static const char *count_old_file(void *old, const cJSON *record, record_address address)
{
    (void)address;
    if (member(record, "checked-functions"))
        count_file(old, record, false);
    return NULL;
}

/* The logs are read again, now that the findings are known. */
static void count_old_files(baseline *old, char *const *paths, int count)
{
    log_reader reader = {.arena = old->logs.arena,
                         .json_arena = &json_arena,
                         .visit = count_old_file,
                         .context = old,
                         .is_silent = true};
    for (int i = 0; i < count; i++)
        read_logs(&reader, paths[i]);
}

bool read_baseline(baseline *old, char *const *paths, int count)
{
    summary *logs = &old->logs;
    logs->as_baseline = old;
    if (!summarise_logs(logs, paths, count))
        return false;
    if (old->findings.count) {
        qsort(old->findings.items, old->findings.count, sizeof(old_finding), by_source);
        count_old_files(old, paths, count);
    }
    if (logs->total.of[COUNT_CHECKED] || logs->total.of[COUNT_FINDINGS] || logs->suppressed)
        return true;
    complain("nothing was checked in the baseline");
    return false;
}

static bool match_key(baseline *old, uint64_t key)
{
    bool is_known = set_has(&old->keys, key);
    if (is_known)
        add_to_set(old->logs.arena, &old->matched, key);
    return is_known;
}

bool match_baseline(baseline *old, const cJSON *finding)
{
    bool is_known = false;
    for (int as_format_1 = is_format_1(finding); as_format_1 <= 1; as_format_1++) {
        finding_keys keys = keys_of(finding, as_format_1);
        is_known |= match_key(old, keys.place);
        is_known |= match_key(old, keys.bug);
    }
    return is_known;
}

void note_rechecked(baseline *old, const cJSON *end)
{
    if (!flag_of(end, "failed"))
        count_file(old, end, true);
}

void conclude_baseline(baseline *old)
{
    for (unsigned i = 0; i < old->findings.count; i++) {
        const old_finding *finding = &old->findings.items[i];
        if (set_has(&old->matched, finding->keys.place) ||
            set_has(&old->matched, finding->keys.bug))
            add_to_set(old->logs.arena, &old->still_there, finding->where->bug);
        else if (!finding->rechecked_files || finding->rechecked_files < finding->files)
            add_to_set(old->logs.arena, &old->not_rechecked, finding->where->bug);
    }
}

/* The places of a vague bug may be unrelated, so one that is known does not vouch for the rest. */
bug_status status_of_new_bug(const bug *found)
{
    uint32_t known = 0;
    for (uint32_t i = 0; i < found->place_count; i++)
        known += found->places[i]->is_known;
    return known >= (found->places[0]->is_vague ? found->place_count : 1) ? BUG_KNOWN : BUG_NEW;
}

bug_status status_of_old_bug(const baseline *old, const bug *found)
{
    if (set_has(&old->still_there, found->id))
        return BUG_KNOWN;
    return set_has(&old->not_rechecked, found->id) ? BUG_NOT_RECHECKED : BUG_GONE;
}
