/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/passes/editor.h"

#include "core/analysis/dominators.h"
#include "core/analysis/single_def.h"
#include "core/ir/operand_form.h"
#include "core/text/parse.h"
#include "core/text/spelling.h"

void mir_refuse(mir_editor *editor, const mir_insn *insn, const char *failure)
{
    editor->result.failure = failure;
    editor->result.insn = insn;
    longjmp(editor->refusal, 1);
}

static void raise_to(uint32_t *highest, uint32_t number)
{
    if (number > *highest)
        *highest = number;
}

void mir_open_editor(mir_editor *editor, const mir_function *function)
{
    mir_function *copy = editor->function = MIR_COPY(editor->arena, mir_function, function, 1);
    copy->blocks = MIR_COPY(editor->arena, mir_block, function->blocks, function->block_count);
    copy->recorded_count = 0;
    editor->phis = mir_phis(function->target);
    for (mir_block *block = copy->blocks; block < copy->blocks + copy->block_count; block++) {
        block->flags &= ~(uint32_t)MIR_BLOCK_HAS_LIVE_IN;
        block->live_in_count = 0;
        block->items = MIR_COPY(editor->arena, mir_item, block->items, block->item_count);
        raise_to(&editor->last_id, block->id);
        raise_to(&editor->last_label, block->label);
        for (uint32_t i = 0; i < block->item_count; i++) {
            if (block->items[i].bond != MIR_NEW_PACKET)
                mir_refuse(editor, block->items[i].insn, "cannot work on packets");
            raise_to(&editor->last_uid, block->items[i].insn->uid);
        }
    }
}

static uint32_t count_up(mir_editor *editor, uint32_t *last, uint32_t most)
{
    if (*last >= most)
        mir_refuse(editor, NULL, "runs out of numbers for registers, insns or blocks");
    return ++*last;
}

const mir_expr *mir_new_register(mir_editor *editor, const mir_mode *mode)
{
    mir_function *function = editor->function;
    uint32_t most = function->machine->virtual_bias + MIR_MAX_VIRTUAL + 1;
    return mir_reg(editor->pool, mode, count_up(editor, &function->register_limit, most) - 1, 0);
}

uint32_t mir_new_uid(mir_editor *editor)
{
    return count_up(editor, &editor->last_uid, UINT32_MAX);
}

mir_block mir_new_block(mir_editor *editor, bool labelled)
{
    return (mir_block){.id = count_up(editor, &editor->last_id, UINT32_MAX - 1),
                       .label = labelled ? count_up(editor, &editor->last_label, UINT32_MAX) : 0};
}

const mir_expr *mir_subreg(mir_editor *editor, const mir_mode *mode, const mir_expr *value,
                           uint32_t offset)
{
    if (mode == value->mode)
        return value;
    mir_expr draft = {.code = MIR_SUBREG, .mode = mode, .count = 1, .args = &value};
    draft.number = offset;
    draft.span = editor->function->machine->word_size;
    return mir_intern_expr(editor->pool, &draft);
}

void mir_touch(mir_editor *editor, const mir_insn *insn)
{
    for (uint32_t r = 0; r < insn->ref_count; r++)
        if (mir_is_virtual(insn->refs[r].expr))
            mir_map_at(editor->arena, &editor->touched, insn->refs[r].reg)->number = 1;
}

const mir_insn *mir_edited_insn(mir_editor *editor, const mir_insn *draft)
{
    const char *fault =
        draft->flags & MIR_INSN_OPERAND_FORM ? mir_operand_form_fault(editor->arena, draft) : NULL;
    if (fault)
        mir_refuse(editor, NULL,
                   mir_format(editor->arena, "would make a '%s' that is malformed: it %s",
                              draft->opcode, fault));
    const mir_insn *insn = mir_make_insn(editor->pool, editor->function->machine, draft);
    mir_touch(editor, insn);
    return insn;
}

const mir_insn *mir_new_operation(mir_editor *editor, const mir_insn *origin, const char *opcode,
                                  const mir_expr *const *operands, unsigned def_count,
                                  unsigned count)
{
    mir_operand *list = MIR_NEW(editor->arena, mir_operand, count);
    for (unsigned i = 0; i < count; i++)
        list[i] = (mir_operand){operands[i], i < def_count ? MIR_OPERAND_DEF : MIR_OPERAND_USE, 0};
    mir_insn draft = {.uid = mir_new_uid(editor), .flags = MIR_INSN_OPERAND_FORM, .opcode = opcode};
    draft.operands = list;
    draft.operand_count = (uint16_t)count;
    if (origin)
        draft.location = origin->location;
    return mir_edited_insn(editor, &draft);
}

const mir_insn *mir_new_copy(mir_editor *editor, const mir_insn *origin, const mir_expr *place,
                             const mir_expr *value)
{
    return mir_new_operation(editor, origin, "copy", (const mir_expr *[]){place, value}, 1, 2);
}

mir_item *mir_append(mir_editor *editor, mir_item_list *list, const mir_insn *insn,
                     const mir_item *like)
{
    mir_item item = {.insn = insn};
    for (uint32_t r = 0; like && like->last && r < insn->ref_count && r < 32; r++) {
        unsigned direction = insn->refs[r].flags & (MIR_REF_USE | MIR_REF_DEF);
        uint32_t mask = mir_refs_of_register(like->insn, insn->refs[r].reg, direction);
        if (mask && (like->last & mask) == mask)
            item.last |= 1U << r;
    }
    mir_item *added = MIR_PUSH(editor->arena, list);
    *added = item;
    return added;
}

void mir_set_items(mir_block *block, const mir_item_list *list)
{
    block->items = list->items;
    block->item_count = list->count;
}

uint32_t mir_terminator_of(const mir_block *block)
{
    uint32_t end = block->item_count;
    while (end > 0 && !mir_insn_runs(block->items[end - 1].insn))
        end--;
    if (end == 0)
        return block->item_count;
    const mir_insn *last = block->items[end - 1].insn;
    bool decides = last->kind == MIR_INSN_JUMP || (last->flags & MIR_INSN_MAY_THROW);
    for (uint32_t s = 0; last->call && s < block->successor_count; s++)
        decides |= block->successors[s].kind != MIR_EDGE_FALLTHROUGH;
    return decides ? end - 1 : block->item_count;
}

void mir_lay_out(mir_editor *editor, const mir_block *blocks, const uint32_t *order, uint32_t count)
{
    mir_function *function = editor->function;
    uint32_t *position = MIR_NEW(editor->arena, uint32_t, count);
    for (uint32_t b = 0; b < count; b++)
        position[order[b]] = b;
    function->blocks = MIR_NEW(editor->arena, mir_block, count);
    function->block_count = count;
    for (uint32_t b = 0; b < count; b++) {
        mir_block block = blocks[order[b]];
        mir_edge *edges =
            MIR_COPY(editor->arena, mir_edge, block.successors, block.successor_count);
        uint32_t *cases = MIR_COPY(editor->arena, uint32_t, block.cases, block.case_count);
        for (uint32_t s = 0; s < block.successor_count; s++)
            edges[s].block = edges[s].block == MIR_EXIT ? MIR_EXIT : position[edges[s].block];
        for (uint32_t c = 0; c < block.case_count; c++)
            cases[c] = cases[c] == MIR_EXIT ? MIR_EXIT : position[cases[c]];
        block.successors = edges;
        block.cases = cases;
        function->blocks[b] = block;
    }
    mir_relink(editor);
}

void mir_relink(mir_editor *editor)
{
    uint32_t limit = editor->function->register_limit;
    mir_link_function(editor->arena, editor->function);
    editor->function->register_limit = limit;
}

/* Where a register is defined, and whether mir_recompute_single_def may be asked about it. */
typedef struct definition {
    uint32_t block, item;
    uint32_t count;
    bool unfit;
} definition;

static definition *find_definitions(mir_editor *editor)
{
    const mir_function *function = editor->function;
    definition *all = MIR_NEW(editor->arena, definition, function->register_limit);
    for (uint32_t b = 0; b < function->block_count; b++) {
        for (uint32_t i = 0; i < function->blocks[b].item_count; i++) {
            const mir_insn *insn = function->blocks[b].items[i].insn;
            for (uint32_t r = 0; r < insn->ref_count; r++) {
                const mir_ref *ref = &insn->refs[r];
                if (ref->flags & MIR_REF_DEF)
                    all[ref->reg] =
                        (definition){b, i, all[ref->reg].count + 1,
                                     ref->flags & (MIR_REF_PARTIAL | MIR_REF_CONDITIONAL)};
            }
        }
    }
    return all;
}

static void find_undominated(mir_editor *editor, definition *all)
{
    const mir_function *function = editor->function;
    mir_subject subject = {.function = function, .arena = editor->arena};
    const mir_dominators *tree = mir_dominators_of(&subject);
    for (uint32_t b = 0; b < function->block_count; b++) {
        for (uint32_t i = 0; i < function->blocks[b].item_count; i++) {
            const mir_insn *insn = function->blocks[b].items[i].insn;
            for (uint32_t r = 0; mir_insn_runs(insn) && r < insn->ref_count; r++) {
                definition *known = &all[insn->refs[r].reg];
                if (insn->refs[r].flags & MIR_REF_USE)
                    known->unfit |= known->block == b ? known->item >= i
                                                      : !mir_dominates(tree, known->block, b);
            }
        }
    }
}

/* A register with several definitions keeps the flags that the pass has given it. */
void mir_close_editor(mir_editor *editor)
{
    const mir_function *function = editor->function;
    mir_relink(editor);
    definition *all = find_definitions(editor);
    if (!(function->properties & MIR_SSA))
        find_undominated(editor, all);
    mir_use_index *index = mir_index_uses(editor->arena, function);
    for (uint32_t reg = function->machine->register_count; reg < function->register_limit; reg++)
        if (all[reg].count == 1 && !all[reg].unfit && mir_map_get(&editor->touched, reg).number)
            mir_recompute_single_def(index, reg);
}
