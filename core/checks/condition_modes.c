/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The mode of a flags register says which flags its setter leaves valid, and what they mean. The
   setter is followed through blocks that have one predecessor. */
#include "core/analysis/steps.h"
#include "core/checks/checks.h"
#include "core/ir/notes.h"

enum { MOST_FOLLOWED = 4 };

typedef struct setting {
    const mir_expr *reg; /* In the mode that it was set in, or null. */
    const mir_insn *setter;
} setting;

/* The latest settings of condition registers, by the low bits of their number. */
typedef struct settings {
    setting latest[MOST_FOLLOWED];
} settings;

static bool serves(const mir_expr *set, const mir_insn *reader, const mir_expr *read)
{
    if (set->mode == read->mode)
        return true;
    const mir_note *note = mir_insn_note(reader, MIR_NOTE_CC_SETTERS);
    for (unsigned i = 0; note && note->value && i < note->value->count; i++)
        if (note->value->args[i]->mode == set->mode)
            return true;
    return false;
}

static bool is_test_of(const mir_expr *expr, const mir_expr *reg)
{
    return expr && mir_is_comparison(expr) && expr->args[0] == reg;
}

/* Only a condition is emitted according to its mode. Moves of the flags, and arithmetic that takes
   in a carry, name whatever mode their pattern was written with. */
static bool tests(const mir_insn *insn, const mir_expr *reg)
{
    for (unsigned i = 0; i < insn->effect_count; i++) {
        const mir_expr *value =
            insn->effects[i]->code == MIR_SET ? insn->effects[i]->args[1] : NULL;
        if (is_test_of(value && value->code == MIR_IF_THEN_ELSE ? value->args[0] : value, reg))
            return true;
    }
    return is_test_of(insn->predicate, reg);
}

static void check_read(const mir_inspection *inspection, uint32_t block, const mir_insn *insn,
                       const mir_ref *ref, setting known)
{
    if (!known.reg || known.reg->number != ref->reg || ref->expr->mode->kind != MIR_MODE_CC ||
        serves(known.reg, insn, ref->expr) || !tests(insn, ref->expr))
        return;
    mir_finding *finding = mir_report(inspection->findings, MIR_CHECK_CC_MODE, block, insn,
                                      "tests %s in %smode, but it was set in %smode",
                                      mir_name_register(inspection, ref->reg),
                                      ref->expr->mode->name, known.reg->mode->name);
    mir_add_remark(inspection->findings, finding, (mir_remark){"set by", known.setter, false});
}

static bool compares_into(const mir_insn *insn, const mir_expr *reg)
{
    for (unsigned i = 0; i < insn->effect_count; i++) {
        const mir_expr *effect = insn->effects[i];
        if (effect->code == MIR_SET && effect->args[0] == reg)
            return effect->args[1]->code == MIR_COMPARE;
    }
    return false;
}

static void note_writes(settings *state, const mir_item *item)
{
    const mir_insn *insn = item->insn;
    if (mir_item_calls(item))
        *state = (settings){0};
    for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++) {
        if (!(ref->flags & MIR_REF_DEF) || !mir_item_has_ref(item, ref))
            continue;
        setting *slot = &state->latest[ref->reg % MOST_FOLLOWED];
        if (ref->expr->mode->kind == MIR_MODE_CC && ref->killed && item->when == MIR_ALWAYS &&
            compares_into(insn, ref->expr))
            *slot = (setting){ref->expr, insn};
        else if (slot->reg && slot->reg->number == ref->reg)
            slot->reg = NULL;
    }
}

static void follow_block(const mir_inspection *inspection, uint32_t index, settings *state)
{
    const mir_block *block = &inspection->function->blocks[index];
    for (uint32_t first = 0, end; first < block->item_count; first = end) {
        end = mir_step_end(block, first);
        for (const mir_item *item = block->items + first; item < block->items + end; item++) {
            const mir_insn *insn = item->insn;
            for (uint32_t r = 0; mir_insn_runs(insn) && r < insn->ref_count; r++) {
                const mir_ref *ref = &insn->refs[r];
                if (mir_ref_reads_old(ref) && mir_item_has_ref(item, ref))
                    check_read(inspection, index, insn, ref,
                               state->latest[ref->reg % MOST_FOLLOWED]);
            }
        }
        for (uint32_t i = first; i < end; i++)
            note_writes(state, &block->items[i]);
    }
}

void mir_check_condition_modes(const mir_inspection *inspection)
{
    const mir_function *function = inspection->function;
    const mir_order *order = mir_order_of(inspection->now);
    settings *at_end = MIR_NEW(inspection->scratch, settings, function->block_count);
    for (uint32_t rank = 0; rank < order->count; rank++) {
        uint32_t index = order->blocks[rank];
        const mir_block *block = &function->blocks[index];
        if (rank > 0 && block->predecessor_count == 1)
            at_end[index] = at_end[block->predecessors[0].block];
        follow_block(inspection, index, &at_end[index]);
    }
}
