/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Faults that add, reuse, move or widen an access to memory. */
#include "testsuite/injector/injector.h"

/* How many instructions a fault looks at, from its site on. */
enum { MEMORY_REACH = 12 };

static bool is_simple_memory(const_rtx x)
{
    return MEM_P(x) && GET_MODE(x) != BLKmode && !side_effects_p(x);
}

static bool is_frame_slot(rtx memory)
{
    poly_int64 offset;
    rtx base = strip_offset(XEXP(memory, 0), &offset);
    if (!reload_completed && (base == frame_pointer_rtx || base == arg_pointer_rtx))
        return true;
    return REG_P(base) && (REGNO(base) == STACK_POINTER_REGNUM ||
                           (frame_pointer_needed && REGNO(base) == HARD_FRAME_POINTER_REGNUM));
}

/* Stores some register in a slot of the frame just before the slot is read, as a spill to the
   wrong slot would. */
static bool overwrite_local(site &at)
{
    rtx_insn *before = is_movable(at.insn) ? previous_in_block(at.insn) : nullptr;
    if (!is_plain(before))
        return false;
    for (part slot : at.shuffled(parts_of(at.insn))) {
        if (slot.written || !is_simple_memory(*slot.where) || !is_frame_slot(*slot.where))
            continue;
        machine_mode mode = GET_MODE(*slot.where);
        for (rtx *input : at.shuffled(register_inputs(before))) {
            rtx value = in_mode(*input, mode);
            rtx place = gen_rtx_MEM(mode, copy_rtx(XEXP(*slot.where, 0)));
            if (value && at.insert({gen_rtx_SET(place, value)}))
                return true;
        }
    }
    return false;
}

/* Where an instruction reads `memory`, or null. */
static rtx *read_of(rtx_insn *insn, rtx memory)
{
    for (part each : parts_of(insn))
        if (!each.written && rtx_equal_p(*each.where, memory))
            return each.where;
    return nullptr;
}

static bool changes_address(rtx_insn *insn, rtx memory)
{
    return contains_mem_rtx_p(XEXP(memory, 0)) || modified_in_p(XEXP(memory, 0), insn);
}

/* Makes `reader` take the value that `value` had after the site, in place of `*read`. If that
   register changes on the way, a free one carries the value. */
static bool reuse_value(site &at, rtx value, rtx_insn *reader, rtx *read)
{
    rtx carrier = reg_set_between_p(value, at.insn, reader) ? unused_register_like(value) : value;
    if (!carrier || reg_set_between_p(carrier, at.insn, reader))
        return false;
    rtx copy = gen_rtx_SET(carrier, value);
    if (carrier != value && !is_valid_as(at.insn, copy))
        return false;
    validate_change(reader, read, carrier, true);
    if (!at.commit())
        return false;
    if (carrier != value)
        emit_insn_after(copy, at.insn);
    return true;
}

/* Reuses a value that was loaded or stored, though a store or call since may have replaced it. */
static bool reuse_stale_value(site &at)
{
    rtx set = is_movable(at.insn) ? single_set(at.insn) : nullptr;
    if (!set)
        return false;
    bool loads = REG_P(SET_DEST(set));
    rtx memory = loads ? SET_SRC(set) : SET_DEST(set);
    rtx value = loads ? SET_DEST(set) : SET_SRC(set);
    if (!REG_P(value) || !is_simple_memory(memory) || changes_address(at.insn, memory))
        return false;
    bool is_stale = false;
    rtx_insn *later = at.insn;
    for (int i = 0; i < MEMORY_REACH; i++) {
        later = next_in_block(later);
        if (!later || !(CALL_P(later) || is_movable(later)))
            return false;
        rtx *read = is_stale && !CALL_P(later) ? read_of(later, memory) : nullptr;
        if (read)
            return reuse_value(at, value, later, read);
        if (changes_address(later, memory))
            return false;
        rtx other = CALL_P(later) ? nullptr : single_set(later);
        is_stale |=
            CALL_P(later) || (other && MEM_P(SET_DEST(other)) && share_memory(at.insn, later));
    }
    return false;
}

/* A call, a volatile asm or unspec, or anything that clobbers all memory. */
static bool is_barrier(rtx_insn *insn)
{
    if (CALL_P(insn))
        return !RTL_CONST_CALL_P(insn) && !control_flow_insn_p(insn) && !SIBLING_CALL_P(insn) &&
               !find_reg_note(insn, REG_NORETURN, nullptr);
    if (!is_movable(insn))
        return false;
    for (part each : parts_of(insn))
        if (MEM_P(*each.where) && GET_CODE(XEXP(*each.where, 0)) == SCRATCH)
            return true;
    return volatile_insn_p(PATTERN(insn));
}

static bool call_uses_result(rtx_insn *call, rtx_insn *insn)
{
    rtx set = register_set(insn);
    return CALL_P(call) && set && find_reg_fusage(call, USE, SET_DEST(set));
}

/* The first barrier that `step` leads to, if no register or access holds the site back. */
static rtx_insn *barrier_within_reach(rtx_insn *access, rtx_insn *(*step)(rtx_insn *))
{
    rtx_insn *other = step(access);
    for (int i = 0; other && i < MEMORY_REACH; i++, other = step(other)) {
        bool barrier = is_barrier(other);
        if ((!barrier && (!is_movable(other) || share_memory(access, other))) ||
            share_registers(access, other) || call_uses_result(other, access))
            return nullptr;
        if (barrier)
            return other;
    }
    return nullptr;
}

static bool sink_store(site &at)
{
    rtx set = is_movable(at.insn) ? single_set(at.insn) : nullptr;
    rtx_insn *barrier = set && is_simple_memory(SET_DEST(set))
                            ? barrier_within_reach(at.insn, next_in_block)
                            : nullptr;
    if (!barrier || !at.take())
        return false;
    reorder_insns(at.insn, at.insn, barrier);
    return true;
}

static bool raise_load(site &at)
{
    rtx set = is_movable(at.insn) ? register_set(at.insn) : nullptr;
    rtx_insn *barrier = set && contains_mem_rtx_p(SET_SRC(set))
                            ? barrier_within_reach(at.insn, previous_in_block)
                            : nullptr;
    if (!barrier || !at.take())
        return false;
    reorder_insns(at.insn, at.insn, PREV_INSN(barrier));
    return true;
}

/* Moves twice as many bytes. The bytes that were moved before still end up in the same place. */
template <bool stores> static bool widen_access(site &at)
{
    rtx set = is_movable(at.insn) ? PATTERN(at.insn) : nullptr;
    if (!set || GET_CODE(set) != SET)
        return false;
    rtx memory = stores ? SET_DEST(set) : SET_SRC(set);
    rtx value = stores ? SET_SRC(set) : SET_DEST(set);
    machine_mode narrow = GET_MODE(memory);
    if (!is_simple_memory(memory) || !(REG_P(value) || CONST_INT_P(value)))
        return false;
    poly_int64 size = GET_MODE_SIZE(narrow);
    for (int number = 0; number < NUM_MACHINE_MODES; number++) {
        machine_mode wide = machine_mode(number);
        bool is_alike = VECTOR_MODE_P(narrow)
                            ? GET_MODE_INNER(wide) == GET_MODE_INNER(narrow)
                            : SCALAR_INT_MODE_P(narrow) && SCALAR_INT_MODE_P(wide);
        if (!is_alike || maybe_ne(GET_MODE_SIZE(wide), size * 2))
            continue;
        rtx place = in_mode(memory, wide, BYTES_BIG_ENDIAN ? -size : poly_int64(0));
        rtx other = REG_P(value) ? in_mode(value, wide) : value;
        if (!other || (REG_P(other) && REG_NREGS(other) != REG_NREGS(value)))
            continue;
        if (at.change(&PATTERN(at.insn),
                      stores ? gen_rtx_SET(place, other) : gen_rtx_SET(other, place)))
            return true;
    }
    return false;
}

const fault_table memory_faults = {
    {"extra-store", overwrite_local, "a new store overwrites a live slot of the frame"},
    {"stale-load", reuse_stale_value, "a value is reused across a store that may replace it"},
    {"sunk-store", sink_store, "a store moves below a call or barrier"},
    {"raised-load", raise_load, "a load moves above a call or barrier"},
    {"wide-load", widen_access<false>, "a load reads twice as many bytes"},
    {"wide-store", widen_access<true>, "a store writes twice as many bytes"},
};
