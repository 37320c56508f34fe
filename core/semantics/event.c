/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/semantics/event.h"

#include "core/ir/meaning.h"
#include "core/semantics/access.h"

const mir_event_rule mir_events[MIR_EVENT_COUNT] = {
    [MIR_NO_EVENT] = {"nothing", false, false, false},
    [MIR_EVENT_CALL] = {"a call", true, true, true},
    [MIR_EVENT_PURE_CALL] = {"a call", true, false, false},
    [MIR_EVENT_CONST_CALL] = {"a call", false, false, false},
    [MIR_EVENT_FENCE] = {"a volatile operation", true, true, true},
    [MIR_EVENT_VOLATILE_ASM] = {"a volatile operation", false, false, true},
    [MIR_EVENT_TRAP] = {"a trap", false, false, true},
    [MIR_EVENT_THROW] = {"an insn that may throw", false, false, false},
};

static bool covers_all_memory(const mir_expr *effect)
{
    if (effect->code != MIR_SET && effect->code != MIR_CLOBBER)
        return false;
    const mir_expr *place = effect->args[0];
    return place->code == MIR_MEM && place->args[0]->code == MIR_SCRATCH;
}

static bool clobbers_memory(const mir_insn *insn)
{
    for (unsigned i = 0; i < insn->effect_count; i++)
        if (covers_all_memory(insn->effects[i]))
            return true;
    return false;
}

static const mir_expr *find_volatile(const mir_expr *expr)
{
    if (expr->code == MIR_UNSPEC_VOLATILE || expr->code == MIR_ASM_VOLATILE)
        return expr;
    for (unsigned i = 0; i < expr->count; i++) {
        const mir_expr *found =
            expr->args[i]->has & MIR_HAS_VOLATILE ? find_volatile(expr->args[i]) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

static bool is_marker(const mir_function *function, const mir_expr *operation)
{
    const mir_meaning_hooks *hooks = function->target->meaning;
    if (!hooks || !hooks->markers || operation->code == MIR_ASM_VOLATILE)
        return false;
    for (const char *const *name = hooks->markers; *name; name++)
        if (strcmp(*name, operation->name) == 0)
            return true;
    return false;
}

const mir_expr *mir_ordering_operation(const mir_state *state, const mir_insn *insn)
{
    /* What a prologue or an epilogue holds only orders its insns, or probes the stack. */
    if (!(insn->has & MIR_HAS_OPAQUE) || mir_is_frame_code(insn))
        return NULL;
    mir_expr_list effects = mir_real_effects(state->environment->pool, state->function, insn);
    const mir_expr *operation = NULL;
    const mir_expr *statement = NULL;
    for (unsigned i = 0; !operation && i < effects.count; i++) {
        const mir_expr *effect = effects.items[i];
        const mir_expr *source = effect->code == MIR_SET ? effect->args[1] : effect;
        operation = find_volatile(effect);
        if (source->code == MIR_ASM || (mir_is_opaque(source) && covers_all_memory(effect)))
            statement = source;
    }
    if (!operation && statement && clobbers_memory(insn))
        operation = statement;
    return operation && !is_marker(state->function, operation) ? operation : NULL;
}

const mir_expr *mir_trap_in(const mir_insn *insn)
{
    for (unsigned i = 0; i < insn->effect_count; i++)
        if (insn->effects[i]->code == MIR_TRAP_IF)
            return insn->effects[i];
    return NULL;
}

mir_event mir_event_of(const mir_state *state, const mir_insn *insn)
{
    if (insn->call) {
        uint32_t flags = insn->call->flags;
        if (flags & MIR_CALL_FAKE)
            return MIR_NO_EVENT;
        if (flags & MIR_CALL_CONST)
            return MIR_EVENT_CONST_CALL;
        return flags & MIR_CALL_PURE ? MIR_EVENT_PURE_CALL : MIR_EVENT_CALL;
    }
    if (mir_trap_in(insn))
        return MIR_EVENT_TRAP;
    const mir_expr *operation = mir_ordering_operation(state, insn);
    if (operation)
        return operation->code == MIR_ASM_VOLATILE && !clobbers_memory(insn)
                   ? MIR_EVENT_VOLATILE_ASM
                   : MIR_EVENT_FENCE;
    return insn->flags & MIR_INSN_MAY_THROW ? MIR_EVENT_THROW : MIR_NO_EVENT;
}
