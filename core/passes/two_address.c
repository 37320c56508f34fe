/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes tied operands the same place. `D = op U(tied), X` becomes `D = copy U` and
   `D = op D(tied), X`. Where D is not a virtual register that is free for that, a new register
   takes its part and is copied to D afterwards. */
#include "core/passes/rewrite.h"
#include "core/text/spelling.h"

typedef struct tie {
    mir_editor *editor;
    const mir_expr *old_use, *old_def;
    const mir_expr *new_use, *new_def;
    const mir_expr *written; /* The destination that new_def has replaced, or null. */
} tie;

static const mir_expr *replace_use(void *context, const mir_expr *value)
{
    const tie *change = context;
    /* A constant may also stand where it has another mode, or must be a constant. */
    return value == change->old_use && value->code != MIR_CONST ? change->new_use : NULL;
}

static const mir_expr *replace_def(void *context, const mir_expr *place)
{
    tie *change = context;
    bool is_strict = place->code == MIR_STRICT_LOW_PART && place->args[0] == change->old_def;
    if (place == change->old_def || is_strict) {
        change->written = place;
        return change->new_def;
    }
    /* Memory that is written stays memory, though the same memory is read as the tied use. */
    bool keeps = place == change->old_use || place->code == MIR_ZERO_EXTRACT;
    return keeps ? place : NULL;
}

/* Whether the copy to `def` can come first: the insn has no other dealings with it. */
static bool is_free(const mir_insn *insn, const mir_expr *def)
{
    unsigned count = 0;
    for (uint32_t r = 0; r < insn->ref_count; r++)
        count += insn->refs[r].reg == def->number;
    return mir_is_virtual(def) && count == 1 && !(insn->flags & MIR_INSN_MAY_THROW);
}

static const mir_expr *without_low_part(const mir_expr *value)
{
    return value->code == MIR_SUBREG && value->number == 0 ? value->args[0] : value;
}

static bool is_open(const mir_insn *insn, unsigned index)
{
    const mir_operand *use = &insn->operands[index];
    return (use->flags & (MIR_OPERAND_TIED | MIR_OPERAND_DEF)) == MIR_OPERAND_TIED &&
           without_low_part(use->value) != without_low_part(insn->operands[use->tied_to].value);
}

static tie choose_register(mir_editor *editor, const mir_insn *insn, unsigned index)
{
    const mir_expr *use = insn->operands[index].value;
    const mir_expr *def = insn->operands[insn->operands[index].tied_to].value;
    const mir_mode *use_mode = use->mode->size ? use->mode : def->mode;
    const mir_mode *widest = use_mode->size > def->mode->size ? use_mode : def->mode;
    const mir_expr *reg =
        widest == def->mode && is_free(insn, def) ? def : mir_new_register(editor, widest);
    return (tie){editor,
                 use,
                 def,
                 mir_subreg(editor, use_mode, reg, 0),
                 mir_subreg(editor, def->mode, reg, 0),
                 NULL};
}

static const mir_insn *apply(tie *change, const mir_insn *insn, unsigned index)
{
    mir_editor *editor = change->editor;
    mir_insn draft = *insn;
    mir_operand *operands =
        MIR_COPY(editor->arena, mir_operand, insn->operands, insn->operand_count);
    operands[index].value = change->new_use;
    operands[operands[index].tied_to].value = change->new_def;
    draft.operands = operands;
    draft.equal = NULL;
    if (insn->flags & MIR_INSN_OPERAND_FORM)
        change->written = change->old_def;
    else
        mir_rewrite_effects(&(mir_rewriter){editor, change, replace_use, replace_def}, &draft);
    if (!change->written || insn->predicate ||
        !(operands[operands[index].tied_to].flags & MIR_OPERAND_DEF))
        mir_refuse(editor, insn, "can only rewrite a tie to a place that is always written");
    return mir_edited_insn(editor, &draft);
}

/* A read of what the same insn overwrites is the old value's last. */
static void kill_overwritten(mir_item *item)
{
    const mir_insn *insn = item->insn;
    for (uint32_t r = 0; r < insn->ref_count; r++) {
        const mir_ref *ref = &insn->refs[r];
        if (mir_is_virtual(ref->expr) &&
            (ref->flags & (MIR_REF_DEF | MIR_REF_PARTIAL)) == MIR_REF_DEF)
            item->last |= mir_refs_of_register(insn, ref->reg, MIR_REF_USE);
    }
}

static void rewrite_item(mir_editor *editor, mir_item_list *items, const mir_item *item,
                         bool terminates)
{
    const mir_insn *insn = item->insn;
    mir_item_list after = {0};
    for (unsigned i = 0; i < insn->operand_count; i++) {
        if (!is_open(insn, i))
            continue;
        tie change = choose_register(editor, insn, i);
        bool undefined = insn->operands[i].flags & MIR_OPERAND_UNDEF;
        insn = apply(&change, insn, i);
        if (!undefined)
            mir_append(editor, items, mir_new_copy(editor, insn, change.new_use, change.old_use),
                       NULL);
        if (change.new_def == change.old_def || change.written->code == MIR_SCRATCH)
            continue;
        mir_item *copy = mir_append(
            editor, &after, mir_new_copy(editor, insn, change.written, change.new_def), NULL);
        copy->last = mir_refs_of_expr(copy->insn, change.new_def, MIR_REF_USE);
    }
    if (insn == item->insn) {
        *MIR_PUSH(editor->arena, items) = *item;
        return;
    }
    for (unsigned i = 0; i < insn->operand_count; i++)
        if (is_open(insn, i) || (terminates && after.count))
            mir_refuse(editor, item->insn, "cannot rewrite the ties of this insn");
    /* A copy that comes afterwards may read an address that the insn used to kill. */
    kill_overwritten(mir_append(editor, items, insn, after.count ? NULL : item));
    for (unsigned i = 0; i < after.count; i++)
        *MIR_PUSH(editor->arena, items) = after.items[i];
}

void mir_rewrite_ties(mir_editor *editor)
{
    for (uint32_t b = 0; b < editor->function->block_count; b++) {
        mir_block *block = &editor->function->blocks[b];
        uint32_t terminator = mir_terminator_of(block);
        mir_item_list items = {0};
        for (uint32_t i = 0; i < block->item_count; i++)
            rewrite_item(editor, &items, &block->items[i], i == terminator);
        mir_set_items(block, &items);
    }
}
