/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/unit/coverage.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/findings/reasons.h"
#include "plugin/log/format.h"

static const char *copy(mir_arena *arena, const char *text)
{
    return text ? mir_format(arena, "%s", text) : NULL;
}

void mir_add_count(mir_arena *arena, mir_counts *counts, const char *name, uint64_t count)
{
    for (unsigned i = 0; i < counts->count; i++) {
        if (strcmp(counts->items[i].name, name) == 0) {
            counts->items[i].count += count;
            return;
        }
    }
    mir_count first = {copy(arena, name), count};
    *MIR_PUSH(arena, counts) = first;
}

void mir_add_gap(mir_arena *arena, mir_gaps *gaps, mir_gap gap)
{
    mir_gap kept = {copy(arena, gap.function), copy(arena, gap.symbol), copy(arena, gap.pass),
                    copy(arena, gap.reason)};
    *MIR_PUSH(arena, gaps) = kept;
}

void mir_count_checked(mir_arena *arena, mir_coverage *coverage, const char *symbol)
{
    *MIR_PUSH(arena, &coverage->checked) = mir_function_hash(symbol);
}

void mir_print_coverage(const mir_coverage *coverage)
{
    (void)fprintf(stderr,
                  "mirverify: %u functions checked, %u skipped; %" PRIu64
                  " pass runs compared, %u undecided, %" PRIu64 " only tested\n",
                  coverage->checked.count, coverage->skipped.count, coverage->compared,
                  coverage->undecided.count, coverage->tested);
    for (unsigned i = 0; i < coverage->lost_locations.count; i++)
        (void)fprintf(stderr, "mirverify: pass '%s' lost %" PRIu64 " source locations\n",
                      coverage->lost_locations.items[i].name,
                      coverage->lost_locations.items[i].count);
}

static void log_counts(mir_json *record, const char *key, const mir_counts *counts)
{
    mir_json_open(record, key, '{');
    for (unsigned i = 0; i < counts->count; i++)
        mir_json_number(record, counts->items[i].name, counts->items[i].count);
    mir_json_close(record, '}');
}

static void log_gaps(mir_json *record, const char *counts_key, const char *list_key,
                     const mir_gaps *gaps)
{
    mir_counts by_reason = {0};
    for (unsigned i = 0; i < gaps->count; i++)
        mir_add_count(record->arena, &by_reason, gaps->items[i].reason, 1);
    log_counts(record, counts_key, &by_reason);
    if (!gaps->count)
        return;
    mir_json_open(record, list_key, '[');
    for (const mir_gap *gap = gaps->items; gap < gaps->items + gaps->count; gap++) {
        const mir_reason *known = mir_find_reason(gap->reason);
        mir_json_open(record, NULL, '{');
        mir_json_string(record, "function", gap->function);
        mir_json_string(record, "symbol", gap->symbol);
        mir_json_string(record, "pass", gap->pass);
        mir_json_string(record, "reason", gap->reason);
        mir_json_string(record, "reason-id", known ? known->id : NULL);
        mir_json_close(record, '}');
    }
    mir_json_close(record, ']');
}

static void log_checked_functions(mir_json *record, const mir_coverage *coverage)
{
    const size_t digits = MIR_FUNCTION_HASH_DIGITS;
    char *hashes = MIR_NEW(record->arena, char, digits * coverage->checked.count + 1);
    for (size_t i = 0; i < coverage->checked.count; i++)
        (void)snprintf(hashes + i * digits, digits + 1, "%08" PRIx32, coverage->checked.items[i]);
    mir_json_string(record, "checked-functions", hashes);
}

void mir_log_coverage(mir_json *record, const mir_coverage *coverage)
{
    mir_json_number(record, "checked", coverage->checked.count);
    log_gaps(record, "skipped", "skipped-functions", &coverage->skipped);
    mir_json_number(record, "compared", coverage->compared);
    log_gaps(record, "undecided", "undecided-runs", &coverage->undecided);
    mir_json_number(record, "proved", coverage->proved);
    mir_json_number(record, "tested", coverage->tested);
    mir_json_number(record, "findings", coverage->findings + coverage->suppressed);
    if (coverage->lost_locations.count)
        log_counts(record, "lost-locations", &coverage->lost_locations);
    log_checked_functions(record, coverage);
}
