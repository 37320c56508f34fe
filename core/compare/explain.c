/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/explain.h"

#include <inttypes.h>

#include "core/values/describe.h"

enum { BLOCKS_SHOWN = 24 };

static bool note_term(void *walk, const mir_term *term)
{
    mir_world *world = &((mir_walk *)walk)->world;
    *MIR_PUSH(world->arena, &((mir_walk *)walk)->numbers) = term->id;
    return false;
}

/* The first insn that the pass touched among those that made what only this version's value has. */
static const mir_insn *first_divergence(mir_walk *walk, int side)
{
    const mir_state *state = &walk->states[side];
    for (unsigned i = 0; i < state->journal.count; i++) {
        mir_entry entry = state->journal.items[i];
        if (entry.value->op == MIR_TERM_UNDEFINED ||
            mir_counterpart(&walk->changes, side, entry.insn) == entry.insn)
            continue;
        for (unsigned n = 0; n < walk->numbers.count; n++)
            if (walk->numbers.items[n] == entry.value->id)
                return entry.insn;
    }
    return NULL;
}

static const char *path_text(mir_walk *walk, mir_arena *arena)
{
    const mir_block *blocks = walk->world.functions[MIR_BEFORE]->blocks;
    const mir_trace *trace = walk->failure.trace;
    const char *text = "";
    for (int shown = 0; trace && shown < BLOCKS_SHOWN; shown++, trace = trace->earlier) {
        const mir_block *block = &blocks[trace->block];
        text = block->label ? mir_format(arena, " -> bb%u (L%u)%s", block->id, block->label, text)
                            : mir_format(arena, " -> bb%u%s", block->id, text);
    }
    return mir_format(arena, "path before the pass: %s%s",
                      trace || !walk->from_entry ? "..." : "entry", text);
}

static void explain_values(mir_walk *walk, mir_findings *findings, mir_finding *finding)
{
    static const char *const when[] = {"before", "after"};
    mir_arena *arena = findings->arena;
    const mir_failure *failure = &walk->failure;
    const mir_disagreement *values = &failure->values;
    const mir_machine *machine = mir_walk_machine(walk);
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        const char *text = mir_format(
            arena, "value %s: %s", when[side],
            mir_describe(arena, machine, side == MIR_BEFORE ? values->old : values->new));
        mir_add_remark(findings, finding, (mir_remark){text, NULL, false});
    }
    if (!mir_has_undefined(values->new) &&
        !(mir_is_constant(values->old) && mir_is_constant(values->new))) {
        const char *text = mir_format(arena, "for one input these are %#" PRIx64 " and %#" PRIx64,
                                      values->old_value, values->new_value);
        mir_add_remark(findings, finding, (mir_remark){text, NULL, false});
    }
    walk->numbers.count = 0;
    mir_any_unshared(&walk->world.bench, values->old, values->new, note_term, walk);
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        const mir_insn *insn = first_divergence(walk, side);
        if (insn && insn != failure->insns[side] && insn != failure->culprit)
            mir_add_remark(findings, finding,
                           (mir_remark){mir_format(arena, "the value %s comes from", when[side]),
                                        insn, side == MIR_BEFORE});
    }
}

bool mir_explain_failure(mir_walk *walk, mir_findings *findings)
{
    const mir_failure *failure = &walk->failure;
    const mir_insn *insn = failure->insns[MIR_AFTER];
    uint32_t block =
        insn ? mir_site_of(&walk->changes, MIR_AFTER, insn->uid).block : failure->block;
    mir_finding *finding =
        mir_report(findings, failure->check, block, insn, "%s", failure->message);
    if (!finding)
        return false;
    if (failure->culprit)
        mir_add_remark(findings, finding, (mir_remark){"before", failure->culprit, true});
    if (failure->insns[MIR_BEFORE])
        mir_add_remark(findings, finding,
                       (mir_remark){failure->culprit ? "and then" : "before",
                                    failure->insns[MIR_BEFORE], true});
    if (failure->values.old)
        explain_values(walk, findings, finding);
    mir_add_remark(findings, finding, (mir_remark){path_text(walk, findings->arena), NULL, false});
    return true;
}
