/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/unit/finding_record.h"

#include "core/text/print.h"
#include "plugin/unit/listing.h"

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

void mir_add_contexts(mir_json *record, const mir_diagnostic *diagnostic)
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

void mir_describe_finding(mir_json *record, const mir_diagnostic *diagnostic)
{
    mir_arena *arena = record->arena;
    const mir_finding *finding = diagnostic->finding;
    const mir_finding_site *where = &diagnostic->site;
    mir_json_string(record, "check", where->check);
    mir_json_string(record, "pass", where->pass);
    mir_json_string(record, "message", mir_headline(arena, diagnostic));
    mir_json_string(record, "function", where->function);
    mir_json_string(record, "symbol", where->symbol);
    mir_json_string(record, "file", where->file);
    mir_json_number(record, "line", diagnostic->line);
    mir_json_number(record, "column", diagnostic->column);
    mir_json_string(record, "pattern", finding->insn ? finding->insn->opcode : NULL);
    mir_json_string(record, "origin", diagnostic->origin);
    mir_json_string(record, "rtl", diagnostic->rtl);
    mir_json_open(record, "notes", '[');
    mir_json_string(record, NULL, mir_position_line(arena, diagnostic));
    for (unsigned i = 0; i < finding->remarks.count; i++)
        mir_json_string(record, NULL,
                        mir_remark_line(arena, diagnostic, &finding->remarks.items[i]));
    mir_json_close(record, ']');
}
