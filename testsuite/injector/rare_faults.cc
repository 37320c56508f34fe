/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Faults that flip the lowest bit of a value which is loaded or passed in, but only if the value
   passes a test that is not linear. RARE_VALUE passes each test. */
#include "testsuite/injector/injector.h"

#include "expmed.h"
#include "expr.h"

static const uint32_t RARE_VALUE = 0x5bd1e995;

typedef rtx (*bit_maker)(rtx value);

static rtx word_of(uint32_t number)
{
    return gen_int_mode(number, SImode);
}

/* Debian's plugin headers lack a file that optabs.h needs. */
static rtx operate(rtx_code code, rtx left, rtx right)
{
    rtx operation = gen_rtx_fmt_ee(code, SImode, left, right);
    return force_reg(SImode, force_operand(operation, nullptr));
}

static rtx equals(rtx value, uint32_t number)
{
    return emit_store_flag_force(gen_reg_rtx(SImode), EQ, value, word_of(number), SImode, 1, 1);
}

static rtx if_product_matches(rtx value)
{
    const uint32_t offset = 0x2f6b4d13;
    return equals(operate(MULT, value, operate(PLUS, value, word_of(offset))),
                  RARE_VALUE * (RARE_VALUE + offset));
}

static rtx if_square_matches(rtx value)
{
    rtx square = operate(MULT, value, value);
    return equals(operate(XOR, square, operate(LSHIFTRT, value, GEN_INT(3))),
                  RARE_VALUE * RARE_VALUE ^ RARE_VALUE >> 3);
}

template <bit_maker make_bit> static bool flip_bit(site &at)
{
    rtx set = can_create_pseudo_p() && is_movable(at.insn) ? register_set(at.insn) : nullptr;
    if (!set || HARD_REGISTER_P(SET_DEST(set)) || GET_MODE(SET_DEST(set)) != SImode)
        return false;
    rtx source = SET_SRC(set);
    if (!(MEM_P(source) && !MEM_READONLY_P(source)) && !(REG_P(source) && HARD_REGISTER_P(source)))
        return false;
    if (!at.take())
        return false;
    rtx result = SET_DEST(set);
    rtx value = gen_reg_rtx(SImode);
    if (!validate_change(at.insn, &SET_DEST(set), value, false))
        return false;
    remove_reg_equal_equiv_notes(at.insn);
    start_sequence();
    emit_move_insn(result, operate(XOR, value, make_bit(value)));
    rtx_insn *added = get_insns();
    end_sequence();
    emit_insn_after_setloc(added, at.insn, INSN_LOCATION(at.insn));
    return true;
}

const fault_table rare_faults = {
    {"rare-product", flip_bit<if_product_matches>,
     "its lowest bit is flipped if x * (x + c) has one value"},
    {"rare-square", flip_bit<if_square_matches>, "the same, if x * x ^ x >> 3 has one value"},
};
