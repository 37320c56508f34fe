/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/unit/diagnostic.h"

#include "core/text/print.h"
#include "plugin/log/ids.h"
#include "plugin/unit/origin.h"

const char *mir_headline(mir_arena *arena, const mir_diagnostic *diagnostic)
{
    const mir_finding_site *where = &diagnostic->site;
    if (where->pass)
        return mir_format(arena, "pass '%s' %s", where->pass, diagnostic->finding->message);
    return mir_format(arena, "function '%s' %s", where->function, diagnostic->finding->message);
}

const char *mir_position_line(mir_arena *arena, const mir_diagnostic *diagnostic)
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

void mir_identify_diagnostic(mir_arena *arena, mir_diagnostic *diagnostic)
{
    mir_finding_site *site = &diagnostic->site;
    const mir_insn *insn = diagnostic->finding->insn;
    diagnostic->origin = mir_find_origin(arena, diagnostic);
    mir_finding_ids ids = mir_identify_finding(&(mir_finding_key){
        .check = site->check,
        .target = site->target,
        .pass = site->pass,
        .file = site->file ? mir_as_logged(arena, site->file) : NULL,
        .symbol = site->symbol,
        .line = diagnostic->line,
        .column = diagnostic->column,
        .pattern = insn ? insn->opcode : NULL,
        .origin = diagnostic->origin,
    });
    diagnostic->bug = ids.bug;
    site->bug = mir_id_text(arena, ids.bug);
    site->place = mir_id_text(arena, ids.place);
}
