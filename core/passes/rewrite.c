/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/passes/rewrite.h"

static const mir_expr *rewrite_place(const mir_rewriter *rewriter, const mir_expr *place);

/* The first `written` arguments are places. */
static const mir_expr *rewrite_parts(const mir_rewriter *rewriter, const mir_expr *expr,
                                     unsigned written)
{
    mir_editor *editor = rewriter->editor;
    const mir_expr **args = NULL;
    for (unsigned i = 0; i < expr->count; i++) {
        const mir_expr *arg = i < written ? rewrite_place(rewriter, expr->args[i])
                                          : mir_rewrite_value(rewriter, expr->args[i]);
        if (arg == expr->args[i])
            continue;
        if (arg->depth >= MIR_MAX_DEPTH)
            mir_refuse(editor, NULL, "would nest an expression too deeply");
        if (!args)
            args = MIR_COPY(editor->arena, const mir_expr *, expr->args, expr->count);
        args[i] = arg;
    }
    if (!args)
        return expr;
    mir_expr draft = *expr;
    draft.args = args;
    return mir_intern_expr(editor->pool, &draft);
}

const mir_expr *mir_rewrite_value(const mir_rewriter *rewriter, const mir_expr *value)
{
    const mir_expr *replacement = rewriter->read(rewriter->context, value);
    if (replacement)
        return replacement;
    return rewrite_parts(rewriter, value, value->code == MIR_SET || value->code == MIR_CLOBBER);
}

static const mir_expr *rewrite_place(const mir_rewriter *rewriter, const mir_expr *place)
{
    const mir_expr *replacement =
        rewriter->write ? rewriter->write(rewriter->context, place) : NULL;
    if (replacement)
        return replacement;
    if (place->code == MIR_PARALLEL)
        return rewrite_parts(rewriter, place, place->count);
    if (place->code >= MIR_SUBREG && place->code <= MIR_SIGN_EXTRACT)
        return rewrite_parts(rewriter, place, 1);
    return place->code == MIR_REG ? place : mir_rewrite_value(rewriter, place);
}

static bool rewrite_list(const mir_rewriter *rewriter, const mir_expr *const **list, uint32_t count)
{
    const mir_expr **copy = MIR_NEW(rewriter->editor->arena, const mir_expr *, count);
    bool changed = false;
    for (uint32_t i = 0; i < count; i++) {
        copy[i] = mir_rewrite_value(rewriter, (*list)[i]);
        changed |= copy[i] != (*list)[i];
    }
    *list = copy;
    return changed;
}

bool mir_rewrite_effects(const mir_rewriter *rewriter, mir_insn *draft)
{
    const mir_expr *predicate = draft->predicate;
    if (predicate)
        draft->predicate = mir_rewrite_value(rewriter, predicate);
    bool changed = draft->predicate != predicate;
    if (draft->flags & MIR_INSN_OPERAND_FORM)
        return changed;
    changed |= rewrite_list(rewriter, &draft->effects, draft->effect_count);
    if (draft->call) {
        mir_call *call = MIR_COPY(rewriter->editor->arena, mir_call, draft->call, 1);
        changed |= rewrite_list(rewriter, &call->usage, call->usage_count);
        draft->call = call;
    }
    return changed;
}

/* The use that is split off an operand follows it, so the operands after it move up. */
static void renumber_ties(mir_editor *editor, const mir_insn *insn, mir_operand *operands,
                          unsigned count, const uint32_t *new_index)
{
    for (unsigned i = 0; i < count; i++) {
        uint32_t partner =
            operands[i].flags & MIR_OPERAND_TIED ? new_index[operands[i].tied_to] : 0;
        if (partner > UINT8_MAX || count > UINT16_MAX)
            mir_refuse(editor, insn, "cannot tie operands in an insn that has so many");
        operands[i].tied_to = (uint8_t)partner;
    }
}

static bool rewrite_operands(const mir_rewriter *rewriter, const mir_insn *insn, mir_insn *draft)
{
    mir_editor *editor = rewriter->editor;
    mir_operand *operands = MIR_NEW(editor->arena, mir_operand, (size_t)insn->operand_count * 2);
    uint32_t *new_index = MIR_NEW(editor->arena, uint32_t, insn->operand_count);
    unsigned count = 0;
    bool changed = false;
    for (unsigned i = 0; i < insn->operand_count; i++) {
        mir_operand old = insn->operands[i];
        bool writes = old.flags & MIR_OPERAND_DEF;
        const mir_expr *read = !writes || (old.flags & MIR_OPERAND_USE)
                                   ? mir_rewrite_value(rewriter, old.value)
                                   : NULL;
        new_index[i] = count;
        mir_operand *operand = &operands[count++];
        *operand = old;
        operand->value = writes ? rewrite_place(rewriter, old.value) : read;
        changed |= operand->value != old.value || (read && read != old.value);
        if (!read || read == operand->value)
            continue;
        if (i > UINT8_MAX)
            mir_refuse(editor, insn, "cannot tie operands in an insn that has so many");
        unsigned of_use = MIR_OPERAND_USE | MIR_OPERAND_UNDEF | MIR_OPERAND_NEW;
        unsigned flags = (old.flags & (of_use | MIR_OPERAND_IMPLICIT)) | MIR_OPERAND_TIED;
        operand->flags &= (uint8_t)~of_use;
        operands[count++] = (mir_operand){read, (uint8_t)flags, (uint8_t)i};
        draft->alternative_count = 0;
    }
    renumber_ties(editor, insn, operands, count, new_index);
    draft->operands = operands;
    draft->operand_count = (uint16_t)count;
    return changed;
}

const mir_insn *mir_rewrite_insn(const mir_rewriter *rewriter, const mir_insn *insn)
{
    mir_insn draft = *insn;
    bool changed = mir_rewrite_effects(rewriter, &draft);
    changed |= rewrite_operands(rewriter, insn, &draft);
    /* What a note says of a register need not hold of its replacement. */
    if (draft.equal && (draft.equal->has & MIR_HAS_VIRTUAL)) {
        draft.equal = NULL;
        changed = true;
    }
    return changed ? mir_edited_insn(rewriter->editor, &draft) : insn;
}

static bool mentions_gone(const mir_expr *expr, bool (*gone)(void *context, uint32_t reg),
                          void *context)
{
    if (mir_is_virtual(expr))
        return gone(context, (uint32_t)expr->number);
    for (unsigned i = 0; i < expr->count; i++)
        if (mentions_gone(expr->args[i], gone, context))
            return true;
    return false;
}

const mir_insn *mir_drop_debug_uses(mir_editor *editor, const mir_insn *insn,
                                    bool (*gone)(void *context, uint32_t reg), void *context)
{
    const mir_expr **kept = MIR_NEW(editor->arena, const mir_expr *, insn->effect_count);
    mir_insn draft = *insn;
    draft.effects = kept;
    draft.effect_count = 0;
    for (unsigned i = 0; i < insn->effect_count; i++)
        if (!mentions_gone(insn->effects[i], gone, context))
            kept[draft.effect_count++] = insn->effects[i];
    return draft.effect_count == insn->effect_count ? insn : mir_edited_insn(editor, &draft);
}
