/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Faults that make one instruction illegal for the machine, or ill-formed as RTL. */
#include "testsuite/injector/injector.h"

/* The source of a copy from one register to another, or null. */
static rtx *copied_register(rtx_insn *insn)
{
    rtx set = register_set(insn);
    return set && REG_P(SET_SRC(set)) && !RTX_FRAME_RELATED_P(insn) ? &SET_SRC(set) : nullptr;
}

static bool leave_pseudo(site &at)
{
    std::vector<rtx *> inputs = register_inputs(at.insn);
    return !inputs.empty() &&
           at.force(inputs[0], gen_raw_REG(GET_MODE(*inputs[0]), max_reg_num() - 1));
}

static bool leave_argument_pointer(site &at)
{
    for (part each : parts_of(at.insn))
        if (each.in_address && REG_P(*each.where) && GET_MODE(*each.where) == Pmode)
            return at.force(each.where, arg_pointer_rtx);
    return false;
}

static bool invent_operation(site &at)
{
    rtx *source = copied_register(at.insn);
    if (!source)
        return false;
    machine_mode mode = GET_MODE(*source);
    if (!at.force(source, gen_rtx_SS_DIV(mode, gen_rtx_NOT(mode, *source), *source)))
        return false;
    INSN_CODE(at.insn) = -1;
    return true;
}

static bool cache_other_code(site &at)
{
    rtx_insn *next = is_plain(at.insn) ? next_plain(at.insn) : nullptr;
    rtx set = single_set(at.insn);
    rtx next_set = next ? single_set(next) : nullptr;
    /* Two patterns for moves may both suit an insn. */
    if (!set || !next_set || (OBJECT_P(SET_SRC(set)) && OBJECT_P(SET_SRC(next_set))))
        return false;
    if (recog_memoized(next) < 0 || recog_memoized(at.insn) < 0 ||
        INSN_CODE(next) == INSN_CODE(at.insn) || !at.take())
        return false;
    INSN_CODE(at.insn) = INSN_CODE(next);
    return true;
}

struct operand {
    rtx value;
    std::vector<rtx *> places; /* Its own, and those of its match_dups. */
    bool is_input;
    operand_alternative rule; /* In the alternative that the instruction now fits. */

    void store(rtx other) const
    {
        for (rtx *place : places)
            *place = other;
    }
};

/* Offers a change after which the instruction still matches a pattern, but no alternative. */
static bool break_constraints(site &at, const operand &changed, rtx value)
{
    changed.store(value);
    if (is_recognized(at.insn) && !meets_constraints(at.insn) && at.take()) {
        INSN_CODE(at.insn) = -1;
        recog_memoized(at.insn);
        return true;
    }
    changed.store(changed.value);
    return false;
}

static std::vector<rtx *> places_of_operand(int number)
{
    std::vector<rtx *> places = {recog_data.operand_loc[number]};
    for (int i = 0; i < recog_data.n_dups; i++)
        if (recog_data.dup_num[i] == number)
            places.push_back(recog_data.dup_loc[i]);
    return places;
}

static std::vector<operand> register_operands(rtx_insn *insn)
{
    std::vector<operand> operands;
    if (!NONJUMP_INSN_P(insn) || !meets_constraints(insn) || recog_data.n_alternatives == 0)
        return operands;
    recog_memoized(insn);
    preprocess_constraints(insn);
    for (int i = 0; i < recog_data.n_operands; i++)
        if (REG_P(recog_data.operand[i]))
            operands.push_back({recog_data.operand[i], places_of_operand(i),
                                recog_data.operand_type[i] == OP_IN, which_op_alt()[i]});
    return operands;
}

static bool is_free_input(const operand &each)
{
    return each.is_input && each.rule.matches < 0;
}

static bool use_wrong_class(site &at)
{
    for (const operand &each : register_operands(at.insn)) {
        machine_mode mode = GET_MODE(each.value);
        for (unsigned number = 0; is_free_input(each) && number < FIRST_PSEUDO_REGISTER; number++)
            if (!fixed_regs[number] && targetm.hard_regno_mode_ok(number, mode) &&
                !TEST_HARD_REG_BIT(reg_class_contents[each.rule.cl], number) &&
                break_constraints(at, each, gen_raw_REG(mode, number)))
                return true;
    }
    return false;
}

static bool untie(site &at)
{
    for (const operand &each : register_operands(at.insn))
        for (rtx other : registers_like(each.value))
            if (each.rule.matches >= 0 && break_constraints(at, each, other))
                return true;
    return false;
}

static bool overlap_early_clobber(site &at)
{
    std::vector<operand> operands = register_operands(at.insn);
    for (const operand &output : operands)
        for (const operand &input : operands)
            if (output.rule.earlyclobber && is_free_input(input) &&
                break_constraints(at, input,
                                  gen_raw_REG(GET_MODE(input.value), REGNO(output.value))))
                return true;
    return false;
}

static bool use_unfit_register(site &at)
{
    rtx set = register_set(at.insn);
    for (unsigned number = 0; set && number < FIRST_PSEUDO_REGISTER; number++) {
        machine_mode mode = GET_MODE(SET_DEST(set));
        if (!fixed_regs[number] && !targetm.hard_regno_mode_ok(number, mode))
            return at.force(&SET_DEST(set), gen_raw_REG(mode, number));
    }
    return false;
}

static bool misalign_subreg(site &at)
{
    rtx *source = copied_register(at.insn);
    return source && GET_MODE(*source) != QImode &&
           at.force(source, gen_rtx_raw_SUBREG(GET_MODE(*source), *source, 1));
}

static bool narrow_source(site &at)
{
    rtx *source = copied_register(at.insn);
    return source && GET_MODE(*source) != QImode &&
           at.force(source, gen_raw_REG(QImode, REGNO(*source)));
}

/* Adds the negation of a pair of registers, which machines split in two. */
static bool add_unsplit_negation(site &at)
{
    machine_mode pair_mode = GET_MODE_2XWIDER_MODE(word_mode).require();
    rtx set = is_plain(at.insn) ? register_set(at.insn) : nullptr;
    if (!set || !targetm.hard_regno_mode_ok(REGNO(SET_DEST(set)), pair_mode))
        return false;
    rtx pair = gen_raw_REG(pair_mode, REGNO(SET_DEST(set)));
    rtx pattern = gen_rtx_SET(pair, gen_rtx_NEG(pair_mode, pair));
    int clobbers = 0, code = recog(pattern, at.insn, &clobbers);
    if (code < 0 || !at.take())
        return false;
    if (clobbers) {
        rtx whole = gen_rtx_PARALLEL(VOIDmode, rtvec_alloc(1 + clobbers));
        XVECEXP(whole, 0, 0) = pattern;
        add_clobbers(whole, code);
        pattern = whole;
    }
    emit_insn_after(pattern, at.insn);
    return true;
}

static bool use_illegitimate_address(site &at)
{
    for (part each : parts_of(at.insn))
        if (MEM_P(*each.where) && REG_P(XEXP(*each.where, 0))) {
            rtx *address = &XEXP(*each.where, 0);
            return at.force(address, gen_rtx_XOR(GET_MODE(*address), *address, GEN_INT(8)));
        }
    return false;
}

static bool load_into_incremented(site &at)
{
    rtx set = register_set(at.insn);
    if (!set || !MEM_P(SET_SRC(set)) ||
        GET_RTX_CLASS(GET_CODE(XEXP(SET_SRC(set), 0))) != RTX_AUTOINC)
        return false;
    rtx base = XEXP(XEXP(SET_SRC(set), 0), 0);
    return at.force(&SET_DEST(set), gen_raw_REG(GET_MODE(SET_DEST(set)), REGNO(base)));
}

static bool write_twice(site &at)
{
    rtx first = nullptr;
    for (part each : parts_of(at.insn)) {
        rtx x = *each.where;
        if (GET_CODE(x) != SET || !REG_P(SET_DEST(x)))
            continue;
        if (first && GET_MODE(first) == GET_MODE(SET_DEST(x)))
            return at.force(&SET_DEST(x), first);
        first = SET_DEST(x);
    }
    return false;
}

static bool give_asm_a_constant(site &at)
{
    rtx operands = NONJUMP_INSN_P(at.insn) ? extract_asm_operands(PATTERN(at.insn)) : nullptr;
    for (int i = 0; operands && i < ASM_OPERANDS_INPUT_LENGTH(operands); i++)
        if (!strcmp(ASM_OPERANDS_INPUT_CONSTRAINT(operands, i), "r"))
            return at.force(&ASM_OPERANDS_INPUT(operands, i), const1_rtx);
    return false;
}

static bool share_pattern(site &at)
{
    rtx set = is_plain(at.insn) ? register_set(at.insn) : nullptr;
    if (!set || reg_mentioned_p(SET_DEST(set), SET_SRC(set)) || side_effects_p(set) || !at.take())
        return false;
    emit_insn_after_setloc(PATTERN(at.insn), at.insn, INSN_LOCATION(at.insn));
    return true;
}

static bool drop_location(site &at)
{
    if (!is_plain(at.insn) || !INSN_HAS_LOCATION(at.insn) || !at.take())
        return false;
    INSN_LOCATION(at.insn) = UNKNOWN_LOCATION;
    return true;
}

static bool give_debug_insn_an_effect(site &at)
{
    rtx effect = gen_rtx_MEM(Pmode, gen_rtx_POST_INC(Pmode, stack_pointer_rtx));
    return DEBUG_BIND_INSN_P(at.insn) && at.force(&INSN_VAR_LOCATION_LOC(at.insn), effect);
}

const fault_table operand_faults = {
    {"no-pseudo", leave_pseudo, "an input is a pseudo register"},
    {"no-eliminated-reg", leave_argument_pointer, "an address uses the argument pointer"},
    {"insn-recog", invent_operation, "a pattern matches nothing"},
    {"stale-insn-code", cache_other_code, "the cached insn code is another pattern's"},
    {"operand-constraint", use_wrong_class, "an input is in a register of the wrong class"},
    {"tied-operand", untie, "an input leaves the output that it is tied to"},
    {"early-clobber", overlap_early_clobber, "an input is in an early-clobbered output"},
    {"hard-reg-mode", use_unfit_register, "an output is in a register that cannot hold its mode"},
    {"subreg-form", misalign_subreg, "a subreg starts at byte 1"},
    {"mode-agree", narrow_source, "a copy's source is narrower than its destination"},
    {"must-split", add_unsplit_negation, "a double-word negation appears (after the last split)"},
    {"address-form", use_illegitimate_address, "an address is an exclusive or"},
    {"auto-inc", load_into_incremented, "a load writes the register that it increments"},
    {"parallel-write", write_twice, "two sets of one insn write one register"},
    {"asm-operand", give_asm_a_constant, "an asm's \"r\" input is a constant"},
    {"rtl-sharing", share_pattern, "two insns share one pattern"},
    {"lost-location", drop_location, "an insn loses its source location"},
    {"debug-insn", give_debug_insn_an_effect, "a debug insn changes the stack pointer"},
};
