/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/altered.h"

#include "core/compare/doubt.h"
#include "core/values/evaluate.h"

static bool is_arithmetic(const mir_insn *insn)
{
    const mir_expr *set = mir_first_effect(insn);
    return insn->kind == MIR_INSN_PLAIN && !insn->flags && !insn->predicate && set &&
           set->code == MIR_SET && set->has == MIR_HAS_REG && set->args[0]->code == MIR_REG &&
           set->args[0]->mode->kind == MIR_MODE_INT && (set->args[1]->has & MIR_HAS_REG);
}

static bool has_same_registers(const mir_insn *old, const mir_insn *new)
{
    for (uint32_t r = 0; old->ref_count == new->ref_count &&r < old->ref_count; r++)
        if (old->refs[r].expr != new->refs[r].expr || old->refs[r].flags != new->refs[r].flags)
            return false;
    return old->ref_count == new->ref_count;
}

static bool writes_any_of(const mir_insn *writer, const mir_insn *insn)
{
    for (uint32_t w = 0; w < writer->ref_count; w++)
        for (uint32_t r = 0; writer->refs[w].flags == MIR_REF_DEF && r < insn->ref_count; r++)
            if (writer->refs[w].reg == insn->refs[r].reg &&
                !(insn->refs[r].flags & MIR_REF_CLOBBER))
                return true;
    return false;
}

/* Whether the pass left alone every other insn that sets a register of this one. */
static bool stands_alone(mir_walk *walk, const mir_insn *insn)
{
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        const mir_function *function = walk->world.functions[side];
        mir_spend(&walk->world, function->item_count / 16);
        for (uint32_t b = 0; b < function->block_count; b++) {
            for (uint32_t i = 0; i < function->blocks[b].item_count; i++) {
                const mir_insn *writer = function->blocks[b].items[i].insn;
                if (writer->uid == insn->uid || !writes_any_of(writer, insn))
                    continue;
                const mir_insn *other = mir_counterpart(&walk->changes, side, writer);
                if (!other || !other->effect_count || other->effects[0] != writer->effects[0])
                    return false;
            }
        }
    }
    return true;
}

static bool computes_otherwise(mir_walk *walk, const mir_insn *const *insns, mir_check_id check)
{
    mir_value values[2];
    mir_start_walk(walk, (mir_site){0, 0}, (mir_site){0, 0}, 0);
    walk->from_entry = false;
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        mir_state *state = &walk->states[side];
        const mir_insn *insn = state->insn = walk->at.cursors[side].last = insns[side];
        for (uint32_t r = 0; r < insn->ref_count; r++)
            mir_assign_register(state, insn->refs[r].reg,
                                mir_entry_value(state, insn->refs[r].reg));
        const mir_expr *set = insn->effects[0];
        values[side] = mir_evaluate(state, set->args[1], mir_expr_bits(state, set->args[0]));
    }
    return !mir_require(walk, values[MIR_BEFORE], values[MIR_AFTER], check,
                        "changes what this insn computes, which a later turn of a loop shows%s",
                        "") &&
           !mir_doubt_about(walk);
}

bool mir_refute_alterations(mir_walk *walk, mir_check_id check)
{
    const mir_function *before = walk->world.functions[MIR_BEFORE];
    for (uint32_t b = 0; b < before->block_count; b++) {
        for (uint32_t i = 0; i < before->blocks[b].item_count; i++) {
            const mir_insn *old = before->blocks[b].items[i].insn;
            const mir_insn *new =
                is_arithmetic(old) ? mir_counterpart(&walk->changes, MIR_BEFORE, old) : NULL;
            if (new &&is_arithmetic(new) && old->effects[0] != new->effects[0] &&
                has_same_registers(old, new) && stands_alone(walk, old) &&
                computes_otherwise(walk, (const mir_insn *[]){old, new}, check))
                return true;
        }
    }
    return false;
}
