/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/unit/origin.h"

#include "plugin/unit/listing.h"

typedef struct origin_search {
    mir_arena *arena;
    mir_listing before, after;
    unsigned steps_left; /* Expressions share their parts, so a walk needs a bound. */
} origin_search;

enum { MAX_STEPS = 100000 };

/* The outermost difference, or null. Giving a pseudo a register or a stack slot is none. */
static const char *expression_change(origin_search *search, const mir_expr *old,
                                     const mir_expr *new)
{
    if (old == new || mir_is_virtual(old) || !search->steps_left)
        return NULL;
    search->steps_left--;
    if (old->code != new->code)
        return mir_format(search->arena, "%s to %s", mir_code_name((mir_code)old->code),
                          mir_code_name((mir_code) new->code));
    if (old->count != new->count || old->number != new->number || old->mode != new->mode ||
        (!old->count && old->name != new->name))
        return mir_code_name((mir_code)old->code);
    const char *change = NULL;
    for (unsigned i = 0; i < old->count && !change; i++)
        change = expression_change(search, old->args[i], new->args[i]);
    return change;
}

/* What the pass did to the insn with this one's UID, or null. */
static const char *insn_change(origin_search *search, const mir_insn *insn)
{
    const mir_insn *old = mir_listed_insn(&search->before, insn);
    const mir_insn *new = mir_listed_insn(&search->after, insn);
    if (old == new)
        return NULL;
    if (!old || !new)
        return mir_format(search->arena, "%s %s", old ? "deletes" : "adds", insn->opcode);
    const char *change = old->effect_count == new->effect_count ? NULL : "the effects";
    for (unsigned i = 0; i < old->effect_count && !change; i++)
        change = expression_change(search, old->effects[i], new->effects[i]);
    return change ? mir_format(search->arena, "changes %s in %s", change, old->opcode) : NULL;
}

/* Before the epilogue exists, a USE of the result stands for the return. */
static bool is_return(const mir_insn *insn)
{
    const mir_expr *target = mir_jump_target(insn);
    const mir_expr *effect = mir_first_effect(insn);
    return target ? target->code == MIR_RETURN : effect && effect->code == MIR_USE;
}

/* The last notes of a finding are the nearest to its cause. */
static const char *change_in_notes(origin_search *search, const mir_finding *finding)
{
    const mir_insn *last = NULL;
    for (unsigned i = finding->remarks.count; i-- > 0;) {
        const mir_insn *insn = finding->remarks.items[i].insn;
        if (!insn || (finding->insn && insn->uid == finding->insn->uid))
            continue;
        const char *change = insn_change(search, insn);
        if (change)
            return change;
        last = last ? last : insn;
    }
    return last ? mir_format(search->arena, "affects %s", last->opcode) : NULL;
}

static const char *nearest_change(origin_search *search, const mir_listing *side,
                                  const mir_insn *from)
{
    uint32_t index = mir_listing_index(side, from);
    const char *change = NULL;
    for (uint32_t i = index == MIR_NONE ? side->insns.count : index; i-- > 0 && !change;)
        change = insn_change(search, side->insns.items[i]);
    return change;
}

const char *mir_find_origin(mir_arena *arena, const mir_diagnostic *diagnostic)
{
    const mir_finding *finding = diagnostic->finding;
    bool is_anonymous = !finding->insn || is_return(finding->insn);
    const char *origin = NULL;
    if (diagnostic->before) {
        origin_search search = {arena, mir_list_insns(arena, diagnostic->before),
                                mir_list_insns(arena, diagnostic->now), MAX_STEPS};
        if (!is_anonymous && insn_change(&search, finding->insn))
            return NULL;
        origin = change_in_notes(&search, finding);
        if (!origin && is_anonymous)
            origin = nearest_change(&search, &search.after, finding->insn);
        if (!origin && is_anonymous)
            origin = nearest_change(&search, &search.before, finding->insn);
    }
    if (!origin && is_anonymous)
        origin = mir_format(arena, "affects function %s", diagnostic->site.function);
    return origin;
}
