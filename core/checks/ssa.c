/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Phis, and the rules of SSA form. Phis are reached only through the target's hooks. */
#include "core/analysis/dominators.h"
#include "core/analysis/liveness.h"
#include "core/analysis/steps.h"
#include "core/checks/checks.h"

typedef struct phi_walk {
    const mir_inspection *inspection;
    const mir_phi_hooks *hooks;
    uint32_t *owed; /* For each block, the entries that the current phi still lacks. */
} phi_walk;

/* Returns what is wrong with one entry, or null. */
static const char *entry_fault(const phi_walk *walk, const mir_block *block, const mir_expr *from)
{
    const mir_function *function = walk->inspection->function;
    mir_arena *arena = walk->inspection->scratch;
    if (from->code != MIR_BLOCK)
        return "an entry that names no block";
    uint32_t index = mir_block_with_id(function, from->number);
    if (index != MIR_NONE && walk->owed[index] > 0) {
        walk->owed[index]--;
        return NULL;
    }
    for (uint32_t p = 0; p < block->predecessor_count; p++)
        if (block->predecessors[p].block == index)
            return mir_format(arena, "too many entries for bb%lld", (long long)from->number);
    return mir_format(arena, "an entry for bb%lld, which is not a predecessor",
                      (long long)from->number);
}

static const char *entries_fault(const phi_walk *walk, const mir_block *block, const mir_insn *phi)
{
    const mir_phi_hooks *hooks = walk->hooks;
    uint32_t count = hooks->pair_count(phi);
    if (!phi->operand_count || !(phi->operands[0].flags & MIR_OPERAND_DEF))
        return "no result";
    if (count && hooks->block_operand(phi, count - 1) + 1U < phi->operand_count &&
        hooks->value_operand(phi, count - 1) + 1U < phi->operand_count)
        return "a value that is paired with no block";
    for (uint32_t p = 0; p < block->predecessor_count; p++) {
        uint32_t *owed = &walk->owed[block->predecessors[p].block];
        *owed = hooks->pair_for_each_block ? 1 : *owed + 1;
    }
    const char *fault = NULL;
    for (uint32_t pair = 0; pair < count && !fault; pair++)
        fault = entry_fault(walk, block, phi->operands[hooks->block_operand(phi, pair)].value);
    for (uint32_t p = 0; p < block->predecessor_count; p++) {
        uint32_t from = block->predecessors[p].block;
        if (walk->owed[from] && !fault)
            fault = mir_format(walk->inspection->scratch, "no entry for %s from bb%u",
                               hooks->pair_for_each_block ? "the way in" : "an edge",
                               walk->inspection->function->blocks[from].id);
        walk->owed[from] = 0;
    }
    return fault;
}

void mir_check_phis(const mir_inspection *inspection)
{
    const mir_function *function = inspection->function;
    if (function->properties & MIR_NO_PHIS)
        return;
    phi_walk walk = {inspection, mir_phis(function->target),
                     MIR_NEW(inspection->scratch, uint32_t, function->block_count)};
    for (uint32_t b = 0; b < function->block_count; b++) {
        const mir_block *block = &function->blocks[b];
        const mir_insn *first_other = NULL;
        for (uint32_t i = 0; i < block->item_count; i++) {
            const mir_insn *insn = block->items[i].insn;
            if (!walk.hooks->is_phi(insn)) {
                if (!first_other && mir_insn_runs(insn))
                    first_other = insn;
                continue;
            }
            const char *fault = entries_fault(&walk, block, insn);
            if (first_other)
                mir_report(inspection->findings, MIR_CHECK_PHI_FORM, b, insn,
                           "puts a phi after insn %u, which is not one", first_other->uid);
            else if (fault)
                mir_report(inspection->findings, MIR_CHECK_PHI_FORM, b, insn, "gives a phi %s",
                           fault);
        }
    }
}

typedef struct definition {
    const mir_insn *insn; /* Null for an argument. */
    uint32_t block, step; /* Steps count from 1. */
    bool exists, repeated;
} definition;

static void note_definition(const mir_inspection *inspection, definition *known, definition found,
                            uint32_t reg)
{
    if (!known->exists) {
        *known = found;
    } else if (known->insn != found.insn) {
        known->repeated = true;
        mir_finding *finding =
            mir_report(inspection->findings, MIR_CHECK_SINGLE_DEF, found.block, found.insn,
                       "defines %s a second time", mir_name_register(inspection, reg));
        if (known->insn)
            mir_add_remark(inspection->findings, finding,
                           (mir_remark){"first defined by", known->insn, false});
    }
}

static const definition *find_definitions(const mir_inspection *inspection)
{
    const mir_function *function = inspection->function;
    definition *all = MIR_NEW(inspection->scratch, definition, function->register_limit);
    for (uint32_t i = 0; i < function->abi.arguments.count; i++)
        if ((uint64_t)function->abi.arguments.items[i]->number < function->register_limit)
            all[function->abi.arguments.items[i]->number].exists = true;
    for (uint32_t b = 0; b < function->block_count; b++) {
        uint32_t step = 0;
        for (uint32_t i = 0; i < function->blocks[b].item_count; i++) {
            const mir_item *item = &function->blocks[b].items[i];
            const mir_insn *insn = item->insn;
            step += item->bond != MIR_SAME_STEP || i == 0;
            for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++)
                if ((ref->flags & MIR_REF_DEF) && mir_is_virtual(ref->expr) &&
                    mir_item_has_ref(item, ref))
                    note_definition(inspection, &all[ref->reg],
                                    (definition){insn, b, step, true, false}, ref->reg);
        }
    }
    return all;
}

/* `step` is MIR_NONE for a phi's read at the end of the block. */
static void check_use(const mir_inspection *inspection, const definition *all, uint32_t block,
                      uint32_t step, const mir_insn *insn, const mir_ref *ref)
{
    const definition *known = &all[ref->reg];
    if (!mir_is_virtual(ref->expr) || known->repeated)
        return;
    if (known->exists &&
        (known->block == block
             ? known->step < step || (known->step == step && (ref->flags & MIR_REF_NEW))
             : mir_dominates(mir_dominators_of(inspection->now), known->block, block)))
        return;
    const char *where = step == MIR_NONE ? mir_format(inspection->scratch, " at the end of bb%u",
                                                      inspection->function->blocks[block].id)
                                         : "";
    mir_finding *finding = mir_report(
        inspection->findings, MIR_CHECK_DEF_DOMINATES_USE, block, insn, "reads %s%s, %s",
        mir_name_register(inspection, ref->reg), where,
        known->exists ? "which its definition does not dominate" : "which nothing defines");
    if (known->insn)
        mir_add_remark(inspection->findings, finding,
                       (mir_remark){"defined by", known->insn, false});
}

void mir_check_ssa(const mir_inspection *inspection)
{
    const mir_function *function = inspection->function;
    const definition *all = find_definitions(inspection);
    const mir_phi_use *const *phi_uses = mir_find_phi_uses(inspection->scratch, function);
    for (uint32_t b = 0; b < function->block_count; b++) {
        if (mir_order_of(inspection->now)->rank[b] == MIR_NONE)
            continue;
        uint32_t step = 0;
        for (uint32_t i = 0; i < function->blocks[b].item_count; i++) {
            const mir_item *item = &function->blocks[b].items[i];
            const mir_insn *insn = item->insn;
            step += item->bond != MIR_SAME_STEP || i == 0;
            if (!mir_insn_runs(insn) || mir_phis(function->target)->is_phi(insn))
                continue;
            for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++)
                if ((ref->flags & (MIR_REF_USE | MIR_REF_UNDEF)) == MIR_REF_USE &&
                    mir_item_has_ref(item, ref))
                    check_use(inspection, all, b, step, insn, ref);
        }
        for (const mir_phi_use *use = phi_uses ? phi_uses[b] : NULL; use; use = use->next)
            check_use(inspection, all, b, MIR_NONE, use->phi, use->ref);
    }
}
