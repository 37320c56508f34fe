/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/unit/evidence.h"

#include <errno.h>
#include <sys/stat.h>

#include "core/text/print.h"
#include "plugin/log/files.h"
#include "plugin/log/format.h"
#include "plugin/unit/dump.h"
#include "plugin/unit/listing.h"

/* One bug can strike every function of a file, and must not fill the builder's disk. Each limit
   holds twice in a compile: for the first findings of its bugs, and for their repeats. */
enum { FINDINGS_WITH_CAPTURES = 20, FINDINGS_WITH_CONTEXT = 200 };
/* The insns logged on each side of the one concerned. */
enum { CONTEXT = 6 };

/* The index in `other` of the nearest insn at or before `index` that both hold. */
static uint32_t matching_index(const mir_listing *list, uint32_t index, const mir_listing *other)
{
    for (uint32_t i = index + 1; i-- > 0 && i < list->insns.count;)
        if (mir_listing_index(other, list->insns.items[i]) != MIR_NONE)
            return mir_listing_index(other, list->insns.items[i]);
    return 0;
}

static bool is_named(const mir_finding *finding, const mir_insn *insn)
{
    for (unsigned i = 0; i < finding->remarks.count; i++)
        if (finding->remarks.items[i].insn == insn)
            return true;
    return finding->insn == insn;
}

static void add_context(mir_json *record, const char *key, const mir_finding *finding,
                        const mir_listing *list, uint32_t centre, const mir_listing *other)
{
    mir_json_open(record, key, '[');
    for (uint32_t i = 0; i < list->insns.count; i++) {
        const mir_insn *insn = list->insns.items[i];
        if ((i + CONTEXT < centre || i > centre + CONTEXT) && !is_named(finding, insn))
            continue;
        uint32_t twin = mir_listing_index(other, insn);
        const char *text = mir_show_insn(record->arena, list->machine, insn);
        mir_json_open(record, NULL, '{');
        mir_json_number(record, "index", i);
        mir_json_string(record, "text", text);
        if (other->machine &&
            (twin == MIR_NONE || strcmp(text, mir_show_insn(record->arena, other->machine,
                                                            other->insns.items[twin])) != 0))
            mir_json_true(record, "changed");
        if (is_named(finding, insn))
            mir_json_true(record, "named");
        mir_json_close(record, '}');
    }
    mir_json_close(record, ']');
}

static void add_contexts(mir_json *record, const mir_diagnostic *diagnostic)
{
    const mir_finding *finding = diagnostic->finding;
    mir_listing before = mir_list_insns(record->arena, diagnostic->before);
    mir_listing after = mir_list_insns(record->arena, diagnostic->now);
    uint32_t old_index = MIR_NONE;
    for (unsigned i = 0; i < finding->remarks.count && old_index == MIR_NONE; i++)
        if (finding->remarks.items[i].earlier)
            old_index = mir_listing_index(&before, finding->remarks.items[i].insn);
    uint32_t new_index = mir_listing_index(&after, finding->insn);
    if (new_index == MIR_NONE)
        new_index = matching_index(&before, old_index, &after);
    if (old_index == MIR_NONE)
        old_index = matching_index(&after, new_index, &before);
    add_context(record, "before", finding, &before, old_index, &after);
    add_context(record, "after", finding, &after, new_index, &before);
}

/* Paths in a record start from the folder of its log file, so that logs can be moved. */
static void keep_capture(const mir_unit *unit, mir_json *record, const char *key, const char *name,
                         const mir_function *function)
{
    const char *path = mir_format(record->arena, "%s/%s", unit->settings.log, name);
    if (function && mir_write_capture(record->arena, path, function, unit->has_private_source))
        mir_json_string(record, key, name);
}

static bool make_evidence_folder(const mir_unit *unit, mir_arena *arena, const char *folder)
{
    return mir_make_folders(mir_format(arena, "%s/" MIR_LOG_EVIDENCE, unit->settings.log)) &&
           (mkdir(folder, unit->has_private_source ? 0700 : 0777) == 0 || errno == EEXIST);
}

static void add_files(mir_unit *unit, mir_json *record, const mir_diagnostic *diagnostic,
                      bool with_captures)
{
    mir_arena *arena = record->arena;
    const char *name = mir_format(arena, MIR_LOG_EVIDENCE "/%s", unit->log.id);
    const char *folder = mir_format(arena, "%s/%s", unit->settings.log, name);
    if (!make_evidence_folder(unit, arena, folder)) {
        mir_json_string(record, "no-reproducer", strerror(errno));
        return;
    }
    if (with_captures) {
        const char *stem = mir_format(arena, "%s/%u", name, (unsigned)unit->coverage.findings);
        keep_capture(unit, record, "before-mir", mir_format(arena, "%s.before.mir", stem),
                     diagnostic->before);
        keep_capture(unit, record, "after-mir", mir_format(arena, "%s.after.mir", stem),
                     diagnostic->now);
    }
    if (!unit->reproducer.name && !unit->reproducer.absent)
        unit->reproducer =
            mir_keep_source(&unit->invocation, &unit->arena, folder, unit->has_private_source);
    if (unit->reproducer.name)
        mir_json_string(record, "reproducer",
                        mir_format(arena, "%s/%s", name, unit->reproducer.name));
    mir_json_string(record, "no-reproducer", unit->reproducer.absent);
}

/* Counts the finding among the first findings of bugs, or among repeats, and returns that count. */
static uint64_t count_against_quota(mir_unit *unit, uint64_t bug)
{
    bool is_repeat = mir_map_at(&unit->arena, &unit->bugs, bug)->number++ != 0;
    return is_repeat ? unit->coverage.findings - unit->bugs.count : unit->bugs.count;
}

static void add_evidence(mir_unit *unit, mir_json *record, const mir_diagnostic *diagnostic)
{
    uint64_t rank = count_against_quota(unit, diagnostic->bug);
    if (rank <= FINDINGS_WITH_CONTEXT)
        add_contexts(record, diagnostic);
    add_files(unit, record, diagnostic, rank <= FINDINGS_WITH_CAPTURES);
    mir_json_strings(record, "options",
                     mir_command_words(&unit->invocation, record->arena, MIR_REPLAY_OPTIONS));
}

void mir_log_finding(mir_unit *unit, mir_arena *scratch, const mir_diagnostic *diagnostic,
                     bool suppressed)
{
    const mir_finding *finding = diagnostic->finding;
    const mir_finding_site *where = &diagnostic->site;
    mir_json record = mir_begin_record(&unit->log, scratch, "finding");
    mir_json_number(&record, "number", unit->coverage.findings + unit->coverage.suppressed);
    mir_json_string(&record, "check", where->check);
    mir_json_string(&record, "pass", where->pass);
    mir_json_string(&record, "message", mir_headline(scratch, diagnostic));
    mir_json_string(&record, "function", where->function);
    mir_json_string(&record, "symbol", where->symbol);
    mir_json_string(&record, "file", where->file);
    mir_json_number(&record, "line", diagnostic->line);
    mir_json_number(&record, "column", diagnostic->column);
    mir_json_string(&record, "pattern", finding->insn ? finding->insn->opcode : NULL);
    mir_json_string(&record, "origin", diagnostic->origin);
    mir_json_string(&record, "rtl", diagnostic->rtl);
    mir_json_open(&record, "notes", '[');
    mir_json_string(&record, NULL, mir_position(scratch, diagnostic));
    for (unsigned i = 0; i < finding->remarks.count; i++)
        mir_json_string(&record, NULL,
                        mir_remark_line(scratch, diagnostic, &finding->remarks.items[i]));
    mir_json_close(&record, ']');
    mir_add_command(&unit->log, &record);
    if (suppressed)
        mir_json_true(&record, "suppressed");
    else
        add_evidence(unit, &record, diagnostic);
    mir_append_record(&unit->log, &record, unit->has_private_source);
}
