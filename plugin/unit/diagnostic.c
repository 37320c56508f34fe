/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/unit/diagnostic.h"

#include <errno.h>

#include "core/text/print.h"
#include "plugin/unit/dump.h"
#include "plugin/log/files.h"

/* One bug can strike every function of a file, and must not fill the builder's disk. */
enum { FINDINGS_WITH_CAPTURES = 20, FINDINGS_WITH_CONTEXT = 200 };
/* The insns logged on each side of the one concerned. */
enum { CONTEXT = 6 };

const char *mir_headline(mir_arena *arena, const mir_diagnostic *diagnostic)
{
    const mir_finding_site *where = &diagnostic->site;
    if (where->pass)
        return mir_format(arena, "pass '%s' %s", where->pass, diagnostic->finding->message);
    return mir_format(arena, "function '%s' %s", where->function, diagnostic->finding->message);
}

const char *mir_position(mir_arena *arena, const mir_diagnostic *diagnostic)
{
    const mir_finding *finding = diagnostic->finding;
    const char *text = mir_format(arena, "in function '%s'", diagnostic->now->name);
    if (finding->block < diagnostic->now->block_count)
        text = mir_format(arena, "%s, block %u", text, diagnostic->now->blocks[finding->block].id);
    if (finding->insn)
        text = mir_format(arena, "%s, insn %u", text, finding->insn->uid);
    if (finding->operand >= 0)
        text = mir_format(arena, "%s, operand %d", text, finding->operand);
    if (!diagnostic->now->pass)
        text = mir_format(arena, "%s, before the first pass that is verified", text);
    return text;
}

const char *mir_remark_line(mir_arena *arena, const mir_diagnostic *diagnostic,
                            const mir_remark *remark)
{
    if (!remark->insn)
        return remark->text;
    const mir_function *side =
        remark->earlier && diagnostic->before ? diagnostic->before : diagnostic->now;
    return mir_format(arena, "%s: %s", remark->text,
                      mir_show_insn(arena, side->machine, remark->insn));
}

/* The insns of a capture that do something, in layout order. */
typedef struct listing {
    const mir_machine *machine;
    MIR_LIST(const mir_insn *) insns;
    mir_map places; /* From a UID to its index, plus one. */
} listing;

static listing list_insns(mir_arena *arena, const mir_function *function)
{
    listing list = {.machine = function ? function->machine : NULL};
    for (uint32_t b = 0; function && b < function->block_count; b++) {
        const mir_block *block = &function->blocks[b];
        for (const mir_item *item = block->items; item < block->items + block->item_count; item++) {
            if (!mir_insn_runs(item->insn) || item->phase == MIR_TRANSFER)
                continue;
            *MIR_PUSH(arena, &list.insns) = item->insn;
            mir_map_at(arena, &list.places, item->insn->uid)->number = list.insns.count;
        }
    }
    return list;
}

static uint32_t place_of(const listing *list, const mir_insn *insn)
{
    return insn ? (uint32_t)mir_map_get(&list->places, insn->uid).number - 1 : MIR_NONE;
}

/* The place in `other` of the nearest insn at or before `place` that both hold. */
static uint32_t matching_place(const listing *list, uint32_t place, const listing *other)
{
    for (uint32_t i = place + 1; i-- > 0 && i < list->insns.count;)
        if (place_of(other, list->insns.items[i]) != MIR_NONE)
            return place_of(other, list->insns.items[i]);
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
                        const listing *list, uint32_t centre, const listing *other)
{
    mir_json_open(record, key, '[');
    for (uint32_t i = 0; i < list->insns.count; i++) {
        const mir_insn *insn = list->insns.items[i];
        if ((i + CONTEXT < centre || i > centre + CONTEXT) && !is_named(finding, insn))
            continue;
        uint32_t twin = place_of(other, insn);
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
    listing before = list_insns(record->arena, diagnostic->before);
    listing after = list_insns(record->arena, diagnostic->now);
    uint32_t old_place = MIR_NONE;
    for (unsigned i = 0; i < finding->remarks.count && old_place == MIR_NONE; i++)
        if (finding->remarks.items[i].earlier)
            old_place = place_of(&before, finding->remarks.items[i].insn);
    uint32_t new_place = place_of(&after, finding->insn);
    if (new_place == MIR_NONE)
        new_place = matching_place(&before, old_place, &after);
    if (old_place == MIR_NONE)
        old_place = matching_place(&after, new_place, &before);
    add_context(record, "before", finding, &before, old_place, &after);
    add_context(record, "after", finding, &after, new_place, &before);
}

/* Paths in a record start from the folder of its log file, so that logs can be moved. */
static void keep_capture(const mir_unit *unit, mir_json *record, const char *key, const char *name,
                         const mir_function *function)
{
    const char *path = mir_format(record->arena, "%s/%s", unit->settings.log, name);
    if (function && mir_write_capture(record->arena, path, function))
        mir_json_string(record, key, name);
}

static void add_evidence(mir_unit *unit, mir_json *record, const mir_diagnostic *diagnostic)
{
    mir_arena *arena = record->arena;
    const char *name = mir_format(arena, "evidence/%s", unit->log.id);
    const char *folder = mir_format(arena, "%s/%s", unit->settings.log, name);
    if (!mir_make_folders(folder)) {
        mir_json_string(record, "no-reproducer", strerror(errno));
        return;
    }
    if (unit->coverage.findings <= FINDINGS_WITH_CAPTURES) {
        const char *stem = mir_format(arena, "%s/%u", name, (unsigned)unit->coverage.findings);
        keep_capture(unit, record, "before-mir", mir_format(arena, "%s.before.mir", stem),
                     diagnostic->before);
        keep_capture(unit, record, "after-mir", mir_format(arena, "%s.after.mir", stem),
                     diagnostic->now);
    }
    if (!unit->reproducer.name && !unit->reproducer.absent)
        unit->reproducer = mir_keep_source(&unit->invocation, &unit->arena, folder);
    if (unit->reproducer.name)
        mir_json_string(record, "reproducer",
                        mir_format(arena, "%s/%s", name, unit->reproducer.name));
    mir_json_string(record, "no-reproducer", unit->reproducer.absent);
    mir_json_strings(record, "options",
                     mir_command_words(&unit->invocation, arena, MIR_REPLAY_OPTIONS));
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
    mir_json_string(&record, "rtl", diagnostic->rtl);
    mir_json_open(&record, "notes", '[');
    mir_json_string(&record, NULL, mir_position(scratch, diagnostic));
    for (unsigned i = 0; i < finding->remarks.count; i++)
        mir_json_string(&record, NULL,
                        mir_remark_line(scratch, diagnostic, &finding->remarks.items[i]));
    mir_json_close(&record, ']');
    if (!suppressed && unit->coverage.findings <= FINDINGS_WITH_CONTEXT)
        add_contexts(&record, diagnostic);
    mir_add_command(&unit->log, &record);
    if (suppressed)
        mir_json_true(&record, "suppressed");
    else
        add_evidence(unit, &record, diagnostic);
    mir_append_record(&unit->log, &record);
}
