/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finding places for faults, and choosing among them. */
#include "testsuite/injector/injector.h"

bool site::take()
{
    offered = true;
    if (to_decline == 0)
        return true;
    to_decline--;
    return false;
}

/* SplitMix64, so that a seed means the same on every host. */
unsigned site::choose(size_t limit)
{
    if (!seeded)
        return 0;
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (bits ^ bits >> 31) % limit;
}

bool site::commit()
{
    if (num_validated_changes() && verify_changes(0) && take()) {
        confirm_change_group();
        return true;
    }
    cancel_changes(0);
    return false;
}

bool site::change(rtx *where, rtx value)
{
    validate_change(insn, where, value, true);
    return commit();
}

bool site::force(rtx *where, rtx value)
{
    if (!take())
        return false;
    *where = value;
    return true;
}

bool site::insert(const std::vector<rtx> &patterns)
{
    auto is_valid = [&](rtx pattern) { return is_valid_as(insn, pattern); };
    if (!std::all_of(patterns.begin(), patterns.end(), is_valid) || !take())
        return false;
    for (rtx pattern : patterns)
        emit_insn_before(pattern, insn);
    return true;
}

static rtx_sequence *as_sequence(rtx_insn *insn)
{
    return insn && NONJUMP_INSN_P(insn) ? dyn_cast<rtx_sequence *>(PATTERN(insn)) : nullptr;
}

static bool is_marker(rtx_insn *insn)
{
    return GET_CODE(PATTERN(insn)) == USE || GET_CODE(PATTERN(insn)) == CLOBBER;
}

std::vector<rtx_insn *> all_insns()
{
    std::vector<rtx_insn *> insns;
    for (rtx_insn *insn = get_insns(); insn; insn = NEXT_INSN(insn)) {
        if (rtx_sequence *sequence = as_sequence(insn)) {
            for (int i = 0; i < sequence->len(); i++)
                if (INSN_P(sequence->insn(i)))
                    insns.push_back(sequence->insn(i));
        } else if (INSN_P(insn) && !is_marker(insn)) {
            insns.push_back(insn);
        }
    }
    return insns;
}

static void collect_parts(part here, std::vector<part> &parts)
{
    rtx x = *here.where;
    if (!x)
        return;
    parts.push_back(here);
    /* Constants are shared between instructions, so nothing inside one may change. */
    if (CONSTANT_P(x))
        return;
    const char *format = GET_RTX_FORMAT(GET_CODE(x));
    bool in_address = here.in_address || MEM_P(x);
    bool assigns = GET_CODE(x) == SET || GET_CODE(x) == CLOBBER;
    bool wraps = SUBREG_P(x) || GET_CODE(x) == STRICT_LOW_PART || GET_CODE(x) == ZERO_EXTRACT;
    for (int i = 0; format[i]; i++) {
        if (format[i] == 'e')
            collect_parts({&XEXP(x, i), i == 0 && (assigns || (wraps && here.written)), in_address},
                          parts);
        for (int j = 0; format[i] == 'E' && j < XVECLEN(x, i); j++)
            collect_parts({&XVECEXP(x, i, j), false, in_address}, parts);
    }
}

std::vector<part> parts_of(rtx_insn *insn)
{
    std::vector<part> parts;
    if (NONDEBUG_INSN_P(insn))
        collect_parts({&PATTERN(insn), false, false}, parts);
    return parts;
}

static bool is_pseudo(rtx x)
{
    return REG_P(x) && REGNO(x) > LAST_VIRTUAL_REGISTER;
}

static bool is_allocatable(rtx x)
{
    return is_pseudo(x) || (REG_P(x) && HARD_REGISTER_P(x) && !fixed_regs[REGNO(x)]);
}

std::vector<rtx *> register_inputs(rtx_insn *insn)
{
    std::vector<rtx *> inputs;
    for (part each : parts_of(insn))
        if (!each.written && is_allocatable(*each.where))
            inputs.push_back(each.where);
    return inputs;
}

static bool is_general(unsigned number)
{
    return TEST_HARD_REG_BIT(reg_class_contents[GENERAL_REGS], number);
}

/* A pass confuses a pseudo with one that it has just seen, so only those near a mention count. */
static std::vector<rtx> pseudos_like(rtx reg)
{
    enum { REACH = 8 };
    std::vector<rtx_insn *> insns = all_insns();
    auto is_debug = [](rtx_insn *insn) { return DEBUG_INSN_P(insn); };
    insns.erase(std::remove_if(insns.begin(), insns.end(), is_debug), insns.end());
    std::vector<rtx> others;
    for (size_t at = 0, done = 0; at < insns.size(); at++) {
        if (!reg_mentioned_p(reg, PATTERN(insns[at])))
            continue;
        done = std::max(done, at - std::min<size_t>(at, REACH));
        for (; done < insns.size() && done <= at + REACH; done++)
            for (part each : parts_of(insns[done])) {
                rtx other = *each.where;
                if (is_pseudo(other) && other != reg && GET_MODE(other) == GET_MODE(reg) &&
                    std::find(others.begin(), others.end(), other) == others.end())
                    others.push_back(other);
            }
    }
    return others;
}

std::vector<rtx> registers_like(rtx reg)
{
    if (is_pseudo(reg))
        return pseudos_like(reg);
    std::vector<rtx> others;
    for (unsigned number = 0; is_allocatable(reg) && number < FIRST_PSEUDO_REGISTER; number++)
        if (number != REGNO(reg) && !fixed_regs[number] &&
            is_general(number) == is_general(REGNO(reg)) &&
            targetm.hard_regno_mode_ok(number, GET_MODE(reg)))
            others.push_back(gen_raw_REG(GET_MODE(reg), number));
    return others;
}

std::vector<rtx> unused_registers_like(rtx reg)
{
    if (can_create_pseudo_p())
        return {gen_reg_rtx(GET_MODE(reg))};
    std::vector<rtx> unused;
    std::vector<rtx_insn *> insns = all_insns();
    for (rtx other : registers_like(reg)) {
        auto mentions = [&](rtx_insn *insn) {
            return reg_overlap_mentioned_p(other, PATTERN(insn));
        };
        if (default_function_abi.clobbers_full_reg_p(REGNO(other)) &&
            !FUNCTION_ARG_REGNO_P(REGNO(other)) &&
            std::none_of(insns.begin(), insns.end(), mentions))
            unused.push_back(other);
    }
    return unused;
}

rtx unused_register_like(rtx reg)
{
    std::vector<rtx> unused = unused_registers_like(reg);
    return unused.empty() ? nullptr : unused[0];
}

std::vector<rtx_insn *> other_labels(rtx except)
{
    std::vector<rtx_insn *> labels;
    for (rtx_insn *insn = get_insns(); insn; insn = NEXT_INSN(insn))
        if (LABEL_P(insn) && insn != except && NEXT_INSN(insn) &&
            !JUMP_TABLE_DATA_P(NEXT_INSN(insn)))
            labels.push_back(insn);
    return labels;
}

rtx_sequence *sequence_of(rtx_insn *insn)
{
    /* The first member's predecessor is outside the SEQUENCE, and leads to the whole of it. */
    for (int steps = 0; steps < 16 && PREV_INSN(insn); steps++, insn = PREV_INSN(insn)) {
        rtx_insn *holder = NEXT_INSN(PREV_INSN(insn));
        if (holder != insn)
            return as_sequence(holder);
        if (as_sequence(insn))
            break;
    }
    return nullptr;
}

bool is_plain(rtx_insn *insn)
{
    return insn && NONJUMP_INSN_P(insn) && !as_sequence(insn) && !is_marker(insn) &&
           !sequence_of(insn);
}

static bool is_inert(rtx_insn *insn)
{
    return insn && (DEBUG_INSN_P(insn) || (NOTE_P(insn) && !NOTE_INSN_BASIC_BLOCK_P(insn)));
}

rtx_insn *next_in_block(rtx_insn *insn)
{
    do
        insn = NEXT_INSN(insn);
    while (is_inert(insn));
    return insn && INSN_P(insn) ? insn : nullptr;
}

rtx_insn *previous_in_block(rtx_insn *insn)
{
    do
        insn = PREV_INSN(insn);
    while (is_inert(insn));
    return insn && INSN_P(insn) ? insn : nullptr;
}

rtx_insn *next_plain(rtx_insn *insn)
{
    insn = next_in_block(insn);
    return is_plain(insn) ? insn : nullptr;
}

rtx register_set(rtx_insn *insn)
{
    rtx set = NONJUMP_INSN_P(insn) ? single_set(insn) : nullptr;
    return set && REG_P(SET_DEST(set)) ? set : nullptr;
}

rtx *stack_adjustment(rtx_insn *insn)
{
    rtx set = register_set(insn);
    if (!set || REGNO(SET_DEST(set)) != STACK_POINTER_REGNUM)
        return nullptr;
    rtx sum = SET_SRC(set);
    return GET_CODE(sum) == PLUS && CONST_INT_P(XEXP(sum, 1)) ? &XEXP(sum, 1) : nullptr;
}

bool has_cfg()
{
    return (cfun->curr_properties & PROP_cfg) && current_pass->properties_destroyed != PROP_cfg;
}

bool is_recognized(rtx_insn *insn)
{
    int cached = INSN_CODE(insn);
    INSN_CODE(insn) = NONDEBUG_INSN_P(insn) ? recog(PATTERN(insn), insn, nullptr) : -1;
    bool recognized = INSN_CODE(insn) >= 0;
    if (recognized)
        extract_insn(insn);
    INSN_CODE(insn) = cached;
    return recognized;
}

bool meets_constraints(rtx_insn *insn)
{
    if (!is_recognized(insn))
        return false;
    int cached = INSN_CODE(insn);
    INSN_CODE(insn) = recog(PATTERN(insn), insn, nullptr);
    bool meets = constrain_operands(1, get_enabled_alternatives(insn));
    INSN_CODE(insn) = cached;
    return meets;
}

bool is_valid_as(rtx_insn *insn, rtx pattern)
{
    rtx own = PATTERN(insn);
    PATTERN(insn) = pattern;
    bool valid = reload_completed ? meets_constraints(insn) : is_recognized(insn);
    PATTERN(insn) = own;
    recog_data.insn = nullptr;
    return valid;
}

rtx in_mode(rtx place, machine_mode mode, poly_int64 offset)
{
    if (is_pseudo(place))
        return lowpart_subreg(mode, place, GET_MODE(place));
    if (REG_P(place) && !HARD_REGISTER_P(place))
        return nullptr;
    if (REG_P(place))
        return targetm.hard_regno_mode_ok(REGNO(place), mode) ? gen_raw_REG(mode, REGNO(place))
                                                              : nullptr;
    bool is_simple = MEM_P(place) && !side_effects_p(XEXP(place, 0));
    return is_simple ? adjust_address_nv(copy_rtx(place), mode, offset) : nullptr;
}
