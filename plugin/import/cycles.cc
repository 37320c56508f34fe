/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The packets of a machine whose pipeline is exposed, as machine reorg leaves them on TI C6X.

   TImode on an insn starts a cycle, which is one step. A branch, and in a pipelined loop a load
   or multiply, has been split in two: a *real* insn that issues it, and a later *shadow*, which
   emits nothing and marks where it takes effect. The two are put together again here, under the
   UID of the shadow, which is the insn from before the split. A branch or call becomes an ISSUE
   item and a TRANSFER item; a load or multiply becomes a plain set where it is issued. */
#include "plugin/import/state.h"

#include "output.h"

namespace
{

bool is_unspec(const mir_expr *expr, const char *name)
{
    return expr->code == MIR_UNSPEC && strcmp(expr->name, name) == 0;
}

bool mentions_unspec(const mir_expr *expr, const char *name)
{
    if (is_unspec(expr, name))
        return true;
    for (unsigned i = 0; (expr->has & MIR_HAS_OPAQUE) && i < expr->count; i++)
        if (mentions_unspec(expr->args[i], name))
            return true;
    return false;
}

bool is_real_branch(const mir_insn *insn)
{
    if (insn->kind != MIR_INSN_PLAIN)
        return false;
    const mir_expr *first = insn->effects[0];
    return (is_unspec(first, "UNSPEC_REAL_JUMP") && first->count == 2) || mir_jump_target(insn);
}

bool is_branch_shadow(const mir_insn *insn)
{
    return insn->kind != MIR_INSN_PLAIN && mentions_unspec(insn->effects[0], "UNSPEC_JUMP_SHADOW");
}

bool is_real_operation(const mir_insn *insn)
{
    const mir_expr *first = insn->effects[0];
    return (is_unspec(first, "UNSPEC_REAL_LOAD") || is_unspec(first, "UNSPEC_REAL_MULT")) &&
           first->count == 2;
}

bool is_shadow_of(const mir_insn *shadow, const mir_insn *real)
{
    const mir_expr *set = shadow->effects[0];
    bool is_load = is_unspec(real->effects[0], "UNSPEC_REAL_LOAD");
    return set->code == MIR_SET && set->args[0]->code == MIR_REG &&
           is_unspec(set->args[1], is_load ? "UNSPEC_LOAD_SHADOW" : "UNSPEC_MULT_SHADOW") &&
           set->args[0]->number == real->effects[0]->args[0]->number;
}

const mir_expr *make_set(const mir_expr *place, const mir_expr *value)
{
    return mir_binary(importer.pool, MIR_SET, &mir_void_mode, place, value);
}

void join_call(const mir_insn *real, const mir_insn *shadow, insn_draft &draft)
{
    const mir_expr *first = shadow->effects[0];
    const mir_expr *call = first->code == MIR_SET ? first->args[1] : first;
    call = mir_binary(importer.pool, MIR_CALL, call->mode,
                      plain_memory(FUNCTION_MODE, real->effects[0]->args[0]), import_integer(0));
    append(draft.effects, first->code == MIR_SET ? make_set(first->args[0], call) : call);
    for (unsigned i = 1; i < real->effect_count; i++)
        append(draft.effects, real->effects[i]);
}

void join_jump(const mir_insn *real, const mir_insn *shadow, insn_draft &draft)
{
    const mir_expr *pc = make_expr(MIR_PC, VOIDmode);
    const mir_expr *target = mir_jump_target(real);
    target = target ? target : real->effects[0]->args[0];
    const mir_expr *shown = mir_jump_target(shadow);
    if (shown && shown->code == MIR_RETURN) {
        append(draft.effects, shown);
        append(draft.effects, mir_unary(importer.pool, MIR_USE, &mir_void_mode, target));
    } else if (real->predicate) {
        const mir_expr *choice[] = {real->predicate, target, pc};
        draft.insn.predicate = nullptr;
        append(draft.effects, make_set(pc, make_expr(MIR_IF_THEN_ELSE, VOIDmode, {choice, 3, 3})));
    } else {
        append(draft.effects, make_set(pc, target));
    }
}

/* The operands and attributes are those of the insn that is emitted. */
const mir_insn *join(const mir_insn *real, const mir_insn *shadow)
{
    uint64_t key = mir_mix(reinterpret_cast<uintptr_t>(real), reinterpret_cast<uintptr_t>(shadow));
    if (const void *known = mir_map_get(&importer.joined, key).constant)
        return static_cast<const mir_insn *>(known);
    insn_draft draft = {};
    draft.insn = *real;
    draft.insn.uid = shadow->uid;
    draft.insn.kind = shadow->kind;
    draft.insn.flags |= shadow->flags;
    draft.insn.call = shadow->call;
    draft.insn.location = shadow->location;
    if (shadow->call)
        join_call(real, shadow, draft);
    else if (shadow->kind != MIR_INSN_PLAIN)
        join_jump(real, shadow, draft);
    else
        append(draft.effects, make_set(shadow->effects[0]->args[0], real->effects[0]->args[1]));
    draft.insn.effects = draft.effects.items;
    draft.insn.effect_count = draft.effects.count;
    const mir_insn *joined = mir_make_insn(importer.pool, importer.machine, &draft.insn);
    mir_map_at(&importer.pool->arena, &importer.joined, key)->constant = joined;
    return joined;
}

using insn_list = MIR_LIST(const mir_insn *);

void pair(cycle_state &state, const mir_insn *real, const mir_insn *shadow)
{
    state.wholes[real->uid] = state.wholes[shadow->uid] = join(real, shadow);
}

/* All branches take equally long, so their shadows come in the same order. */
void pair_branches(cycle_state &state, const insn_list &insns)
{
    unsigned waiting = 0;
    for (unsigned i = 0; i < insns.count; i++) {
        if (!is_branch_shadow(insns.items[i]))
            continue;
        while (waiting < i && !is_real_branch(insns.items[waiting]))
            waiting++;
        if (waiting < i && !(insns.items[i]->call && mir_jump_target(insns.items[waiting])))
            pair(state, insns.items[waiting++], insns.items[i]);
    }
}

bool touches(const mir_insn *insn, const mir_expr *reg)
{
    for (uint32_t r = 0; r < insn->ref_count; r++)
        if (insn->refs[r].reg - static_cast<uint32_t>(reg->number) < reg->span)
            return true;
    return false;
}

/* A set at the issue would be wrong if the old value is used while the new one is on its way.
   Such a pair stays as it is. */
void pair_operation(cycle_state &state, const insn_list &insns, unsigned start)
{
    const unsigned reach = 100; /* More insns than can issue during the longest latency. */
    const mir_insn *real = insns.items[start];
    unsigned end = start + 1;
    while (end < insns.count && end < start + reach &&
           (state.wholes[insns.items[end]->uid] || !is_shadow_of(insns.items[end], real)))
        end++;
    if (end == insns.count || end == start + reach)
        return;
    for (unsigned i = start + 1; i < end; i++)
        if (touches(insns.items[i], insns.items[end]->effects[0]->args[0]))
            return;
    pair(state, real, insns.items[end]);
}

/* Its template is empty or a comment, so it takes no time. */
bool is_silent(const rtx_insn *insn)
{
    int code = slot_of(insn).code;
    if (GET_CODE(PATTERN(insn)) == USE || GET_CODE(PATTERN(insn)) == CLOBBER)
        return true;
    if (!slot_of(insn).sound || insn_data[code].output_format != INSN_OUTPUT_FORMAT_SINGLE)
        return false;
    const char *text = insn_data[code].output.single;
    return !text || text[0] == '\0' || text[0] == ';';
}

/* Without scheduling there are no shadows, and a wait follows each branch. */
bool is_wait(const rtx_insn *insn)
{
    if (!is_in_chain(insn) || !NONJUMP_INSN_P(insn) || sequence_in(insn))
        return false;
    return is_unspec(slot_of(insn).insn->effects[0], "UNSPEC_NOP");
}

struct packet_writer {
    cycle_state &state;
    mir_item *items;
    uint32_t count;
};

void write_item(packet_writer &writer, const mir_insn *insn, mir_phase phase, mir_bond bond)
{
    mir_item &item = writer.items[writer.count];
    item = {};
    item.insn = insn;
    item.phase = phase;
    bool starts_packet = writer.count++ == 0 && !writer.state.awaits_wait;
    item.bond = starts_packet && bond == MIR_NEW_STEP ? MIR_NEW_PACKET : bond;
}

void write_issued(packet_writer &writer, const rtx_insn *rtl)
{
    const mir_insn *whole = writer.state.wholes[INSN_UID(rtl)];
    const mir_insn *insn = whole ? whole : slot_of(rtl).insn;
    bool joins_cycle = GET_MODE(rtl) != TImode && slot_of(rtl).code >= 0;
    bool transfers = insn->kind != MIR_INSN_PLAIN;
    write_item(writer, insn, transfers ? MIR_ISSUE : MIR_WHOLE,
               joins_cycle ? MIR_SAME_STEP : MIR_NEW_STEP);
    writer.state.in_flight += transfers;
    if (transfers && !whole)
        *MIR_PUSH(importer.scratch, &writer.state.due) = insn;
}

void write_silent(packet_writer &writer, const rtx_insn *rtl)
{
    const mir_insn *whole = writer.state.wholes[INSN_UID(rtl)];
    if (!whole)
        write_item(writer, slot_of(rtl).insn, MIR_WHOLE, MIR_NEW_STEP);
    else if (whole->kind != MIR_INSN_PLAIN)
        *MIR_PUSH(importer.scratch, &writer.state.due) = whole;
}

} // namespace

cycle_state *pair_shadows(const survey_result &survey)
{
    cycle_state *state = MIR_NEW(importer.scratch, cycle_state, 1);
    state->wholes = MIR_NEW(importer.scratch, const mir_insn *, importer.slot_count);
    insn_list insns = {};
    for (rtx_insn *insn = get_insns(); insn; insn = next_surveyed(survey, insn))
        if (NONDEBUG_INSN_P(insn))
            for_each_member(insn, [&](const rtx_insn *member) {
                *MIR_PUSH(importer.scratch, &insns) = slot_of(member).insn;
            });
    pair_branches(*state, insns);
    for (unsigned i = 0; i < insns.count; i++)
        if (is_real_operation(insns.items[i]))
            pair_operation(*state, insns, i);
    return state;
}

uint32_t import_cycles(cycle_state &state, rtx_insn *insn, mir_item *items)
{
    packet_writer writer = {state, items, 0};
    for_each_member(insn, [&](const rtx_insn *member) {
        if (!is_silent(member))
            write_issued(writer, member);
    });
    bool has_issued = writer.count != 0;
    for_each_member(insn, [&](const rtx_insn *member) {
        if (is_silent(member))
            write_silent(writer, member);
    });
    state.awaits_wait = state.due.count && has_issued && !sequence_in(insn) &&
                        (JUMP_P(insn) || (CALL_P(insn) && SIBLING_CALL_P(insn))) &&
                        is_wait(NEXT_INSN(insn));
    if (state.awaits_wait)
        return writer.count;
    for (unsigned i = 0; i < state.due.count; i++)
        write_item(writer, state.due.items[i], MIR_TRANSFER, MIR_NEW_STEP);
    state.in_flight -= MIN(state.due.count, state.in_flight);
    state.due.count = 0;
    return writer.count;
}
