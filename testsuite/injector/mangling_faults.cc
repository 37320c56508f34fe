/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Junk in place of RTL. The verifier may report it or skip it, but must neither crash nor hang. */
#include "testsuite/injector/injector.h"

static rtx *any_part(site &at)
{
    std::vector<part> parts = parts_of(at.insn);
    return parts.empty() ? nullptr : parts[parts.size() - 1 - at.choose(parts.size())].where;
}

/* Replaces a part of the pattern by what `make` makes of it. */
template <rtx (*make)(site &, rtx)> static bool replace_part(site &at)
{
    rtx *where = any_part(at);
    return where && at.force(where, make(at, *where));
}

static rtx nothing(site &, rtx)
{
    return nullptr;
}

/* Any operation whose operands are all expressions, with the part as each of them. */
static rtx any_operation(site &at, rtx x)
{
    std::vector<rtx_code> codes;
    for (int code = 0; code < NUM_RTX_CODE; code++) {
        const char *format = GET_RTX_FORMAT(code);
        if (*format && strspn(format, "e") == strlen(format))
            codes.push_back(rtx_code(code));
    }
    rtx operation = rtx_alloc(codes[at.choose(codes.size())]);
    PUT_MODE(operation, GET_MODE(x));
    for (int i = 0; i < GET_RTX_LENGTH(GET_CODE(operation)); i++)
        XEXP(operation, i) = x;
    return operation;
}

static rtx any_mode(site &at, rtx x)
{
    rtx copy = shallow_copy_rtx(x);
    PUT_MODE_RAW(copy, machine_mode(at.choose(NUM_MACHINE_MODES)));
    return copy;
}

static rtx other_part(site &at, rtx)
{
    return copy_rtx(*any_part(at));
}

static rtx cycle(site &, rtx x)
{
    rtx sum = gen_rtx_PLUS(GET_MODE(x), x, x);
    XEXP(sum, 0) = XEXP(sum, 1) = sum;
    return sum;
}

static rtx deep_nest(site &, rtx x)
{
    for (int i = 0; i < 200000; i++)
        x = gen_rtx_NOT(GET_MODE(x), x);
    return x;
}

/* Small in memory, but 2^60 nodes to a walk that does not notice the sharing. */
static rtx wide_nest(site &, rtx x)
{
    for (int i = 0; i < 60; i++)
        x = gen_rtx_XOR(GET_MODE(x), x, x);
    return x;
}

static rtx huge_register(site &, rtx)
{
    return gen_raw_REG(word_mode, INT_MAX - 1);
}

static rtx empty_parallel(site &, rtx)
{
    return gen_rtx_PARALLEL(VOIDmode, rtvec_alloc(0));
}

static rtx false_label(site &at, rtx)
{
    return gen_rtx_LABEL_REF(Pmode, at.choose(2) ? nullptr : at.insn);
}

static bool mangle_insn_code(site &at)
{
    if (!at.take())
        return false;
    INSN_CODE(at.insn) = at.choose(2) ? -77 : 1 << 28;
    return true;
}

static bool mangle_notes(site &at)
{
    static const reg_note kinds[] = {
        REG_DEAD,      REG_UNUSED,         REG_EQUAL,      REG_ARGS_SIZE,
        REG_EH_REGION, REG_CFA_ADJUST_CFA, REG_CFA_OFFSET, REG_FRAME_RELATED_EXPR};
    if (!at.take())
        return false;
    rtx value = at.choose(2) ? nullptr : pc_rtx;
    REG_NOTES(at.insn) =
        alloc_reg_note(kinds[at.choose(ARRAY_SIZE(kinds))], value, REG_NOTES(at.insn));
    return true;
}

static bool loop_notes(site &at)
{
    rtx note = alloc_reg_note(REG_DEAD, stack_pointer_rtx, nullptr);
    XEXP(note, 1) = note;
    return at.force(&REG_NOTES(at.insn), note);
}

static bool mangle_call_usage(site &at)
{
    rtx junk = at.choose(2) ? gen_rtx_USE(VOIDmode, nullptr) : const0_rtx;
    return CALL_P(at.insn) &&
           at.force(&CALL_INSN_FUNCTION_USAGE(at.insn), gen_rtx_EXPR_LIST(VOIDmode, junk, nullptr));
}

static bool mangle_jump_label(site &at)
{
    return JUMP_P(at.insn) && at.force(&JUMP_LABEL(at.insn), at.choose(2) ? const0_rtx : at.insn);
}

static bool loop_chain(site &at)
{
    if (!is_plain(at.insn) || !at.take())
        return false;
    SET_NEXT_INSN(at.insn) = PREV_INSN(at.insn);
    return true;
}

static bool cut_chain(site &at)
{
    if (!is_plain(at.insn) || !at.take())
        return false;
    SET_NEXT_INSN(at.insn) = nullptr;
    return true;
}

static bool mangle_block(site &at)
{
    if (!at.take())
        return false;
    ENTRY_BLOCK_PTR_FOR_FN(cfun)->next_bb->flags &= ~BB_RTL;
    return true;
}

const fault_table mangling_faults = {
    {"mangle-null", replace_part<nothing>, "a part of a pattern is a null pointer"},
    {"mangle-code", replace_part<any_operation>, "a part is wrapped in any operation"},
    {"mangle-mode", replace_part<any_mode>, "a part has any mode"},
    {"mangle-part", replace_part<other_part>, "a part is a copy of another"},
    {"mangle-cycle", replace_part<cycle>, "a part contains itself"},
    {"mangle-deep", replace_part<deep_nest>, "a part is nested 200,000 deep"},
    {"mangle-wide", replace_part<wide_nest>, "a part shares its operands 60 levels deep"},
    {"mangle-register", replace_part<huge_register>, "a part is a register with a huge number"},
    {"mangle-parallel", replace_part<empty_parallel>, "a part is an empty PARALLEL"},
    {"mangle-label", replace_part<false_label>, "a part is a LABEL_REF to no label"},
    {"mangle-insn-code", mangle_insn_code, "the cached insn code is out of range"},
    {"mangle-notes", mangle_notes, "a note has a value of the wrong shape"},
    {"mangle-note-loop", loop_notes, "the list of notes is circular"},
    {"mangle-call-usage", mangle_call_usage, "a call's function usage holds junk"},
    {"mangle-jump-label", mangle_jump_label, "JUMP_LABEL is no label"},
    {"mangle-chain-loop", loop_chain, "the chain of insns is circular"},
    {"mangle-chain-cut", cut_chain, "the chain of insns ends early"},
    {"mangle-block", mangle_block, "the first block is not marked as holding RTL"},
};
