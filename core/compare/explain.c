/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/explain.h"

#include <inttypes.h>

#include "core/compare/obligation.h"

enum { BLOCKS_SHOWN = 24, DEPTH_SEARCHED = 12, ARGUMENTS_SHOWN = 8 };

static void mark_terms(mir_arena *arena, mir_map *marks, const mir_term *term, unsigned mark,
                       int depth)
{
    if (mir_map_get(marks, term->id).number & mark)
        return;
    mir_map_at(arena, marks, term->id)->number |= mark;
    for (unsigned i = 0; depth && i < term->count; i++)
        mark_terms(arena, marks, term->args[i], mark, depth - 1);
}

/* The first insn that the pass touched among those that made what only this version's value has. */
static const mir_insn *first_divergence(mir_walk *walk, const mir_map *marks, int side)
{
    const mir_state *state = &walk->states[side];
    for (unsigned i = 0; i < state->journal.count; i++) {
        mir_written entry = state->journal.items[i];
        if (!mir_is_undefined(entry.value) &&
            mir_map_get(marks, entry.value->id).number == 1U << side &&
            mir_counterpart(&walk->changes, side, entry.insn) != entry.insn)
            return entry.insn;
    }
    return NULL;
}

static const char *path_text(mir_walk *walk, mir_arena *arena)
{
    const mir_block *blocks = walk->functions[MIR_OLD]->blocks;
    const mir_trace *trace = walk->failure.trace;
    const char *text = "";
    for (int shown = 0; trace->earlier && shown < BLOCKS_SHOWN; shown++, trace = trace->earlier) {
        const mir_block *block = &blocks[trace->block];
        text = block->label ? mir_format(arena, " -> bb%u (L%u)%s", block->id, block->label, text)
                            : mir_format(arena, " -> bb%u%s", block->id, text);
    }
    return mir_format(arena, "path before the pass: entry%s%s", trace->earlier ? " -> ..." : "",
                      text);
}

static void add_text(mir_findings *findings, mir_finding *finding, const char *text)
{
    mir_add_remark(findings, finding, (mir_remark){text, NULL, false});
}

/* The arguments that the marked terms depend on, with the witness's values for them. */
static const char *arguments_text(mir_walk *walk, mir_arena *arena, const mir_map *marks)
{
    const mir_terms *terms = &walk->environment.terms;
    const mir_term *shown[ARGUMENTS_SHOWN];
    unsigned count = 0;
    for (uint32_t i = 0; i < terms->capacity && count < ARGUMENTS_SHOWN; i++) {
        const mir_term *term = terms->table[i];
        if (!term || term->source != MIR_SOURCE_ARGUMENT || !mir_map_get(marks, term->id).number)
            continue;
        unsigned at = count++;
        for (; at && shown[at - 1]->id > term->id; at--)
            shown[at] = shown[at - 1];
        shown[at] = term;
    }
    const char *text = "";
    for (unsigned i = 0; i < count; i++)
        text = mir_format(arena, "%s%s%s = %#" PRIx64, text, i ? ", " : ", with ",
                          mir_text_of(walk, shown[i]),
                          mir_value_in(walk->environment.path.model, shown[i]).value);
    return text;
}

static void explain_values(mir_walk *walk, mir_findings *findings, mir_finding *finding)
{
    static const char *const when[] = {"before", "after"};
    mir_arena *arena = findings->arena;
    const mir_failure *failure = &walk->failure;
    mir_map marks = {0};
    mir_bits values[2];
    for (int side = MIR_OLD; side <= MIR_NEW; side++) {
        const mir_term *term = failure->values[side];
        values[side] = mir_value_in(walk->environment.path.model, term);
        mark_terms(walk->arena, &marks, term, 1U << side, DEPTH_SEARCHED);
        add_text(findings, finding,
                 mir_format(arena, "value %s: %s", when[side], mir_text_of(walk, term)));
    }
    if (!(values[MIR_NEW].undefined & ~values[MIR_OLD].undefined) &&
        !(mir_is_constant(failure->values[MIR_OLD]) && mir_is_constant(failure->values[MIR_NEW])))
        add_text(findings, finding,
                 mir_format(arena, "for one input these are %#" PRIx64 " and %#" PRIx64 "%s",
                            values[MIR_OLD].value, values[MIR_NEW].value,
                            arguments_text(walk, arena, &marks)));
    for (int side = MIR_OLD; side <= MIR_NEW; side++) {
        const mir_insn *insn = first_divergence(walk, &marks, side);
        if (insn && insn != failure->insns[side] && insn != failure->culprit)
            mir_add_remark(findings, finding,
                           (mir_remark){mir_format(arena, "the value %s comes from", when[side]),
                                        insn, side == MIR_OLD});
    }
}

bool mir_explain_failure(mir_walk *walk, mir_findings *findings)
{
    const mir_failure *failure = &walk->failure;
    const mir_insn *insn = failure->insns[MIR_NEW];
    uint32_t block = insn ? mir_site_of(&walk->changes, MIR_NEW, insn->uid).block : failure->block;
    mir_finding *finding =
        mir_report(findings, failure->check, block, insn, "%s", failure->message);
    if (!finding)
        return false;
    if (failure->culprit)
        mir_add_remark(findings, finding, (mir_remark){"before", failure->culprit, true});
    if (failure->insns[MIR_OLD])
        mir_add_remark(
            findings, finding,
            (mir_remark){failure->culprit ? "and then" : "before", failure->insns[MIR_OLD], true});
    if (failure->values[MIR_OLD])
        explain_values(walk, findings, finding);
    add_text(findings, finding, path_text(walk, findings->arena));
    return true;
}
