/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sums, comparisons and tests for zero all ripple up from the lowest bit. So a double-word
   operation and its two halves share their gates. */
#include "core/decide/words.h"

#include "core/terms/ieee.h"

static mir_wires blank(mir_word_circuit *words, unsigned width)
{
    return (mir_wires){width, MIR_NEW_RAW(words->circuit.arena, mir_wire, width)};
}

mir_wires mir_constant_wires(mir_word_circuit *words, unsigned width, uint64_t value)
{
    mir_wires result = blank(words, width);
    for (unsigned i = 0; i < width; i++, value >>= 1)
        result.bits[i] = value & 1;
    return result;
}

mir_wires mir_inverted_wires(mir_word_circuit *words, mir_wires a)
{
    mir_wires result = blank(words, a.width);
    for (unsigned i = 0; i < a.width; i++)
        result.bits[i] = a.bits[i] ^ 1;
    return result;
}

mir_wires mir_extended_wires(mir_word_circuit *words, mir_wires a, unsigned width, mir_wire fill)
{
    mir_wires result = blank(words, width);
    for (unsigned i = 0; i < width; i++)
        result.bits[i] = i < a.width ? a.bits[i] : fill;
    return result;
}

mir_wires mir_joined_wires(mir_word_circuit *words, mir_wires low, mir_wires high)
{
    mir_wires result = blank(words, low.width + high.width);
    for (unsigned i = 0; i < result.width; i++)
        result.bits[i] = i < low.width ? low.bits[i] : high.bits[i - low.width];
    return result;
}

mir_wires mir_chosen_wires(mir_word_circuit *words, mir_wire condition, mir_wires if_true,
                           mir_wires if_false)
{
    mir_wires result = blank(words, if_true.width);
    for (unsigned i = 0; i < result.width; i++)
        result.bits[i] = mir_mux(&words->circuit, condition, if_true.bits[i], if_false.bits[i]);
    return result;
}

uint64_t mir_hash_wires(uint64_t hash, mir_wires a)
{
    for (unsigned i = 0; i < a.width; i += 2)
        hash = mir_mix(hash, a.bits[i] | (uint64_t)(i + 1 < a.width ? a.bits[i + 1] : ~0U) << 32);
    return hash;
}

uint64_t mir_wires_value(const mir_word_circuit *words, mir_wires a)
{
    uint64_t value = 0;
    for (unsigned i = a.width; i-- > 0;)
        value = value << 1 | mir_wire_value(&words->circuit, a.bits[i]);
    return value;
}

mir_wire mir_any_wire(mir_word_circuit *words, mir_wires a)
{
    mir_wire any = MIR_WIRE_FALSE;
    for (unsigned i = 0; i < a.width; i++)
        any = mir_or(&words->circuit, any, a.bits[i]);
    return any;
}

mir_wire mir_wires_equal(mir_word_circuit *words, mir_wires a, mir_wires b)
{
    mir_wire different = MIR_WIRE_FALSE;
    for (unsigned i = 0; i < a.width; i++)
        different =
            mir_or(&words->circuit, different, mir_xor(&words->circuit, a.bits[i], b.bits[i]));
    return different ^ 1;
}

static uint64_t carry_key(mir_wires sum, mir_wires operand)
{
    return mir_hash_wires(mir_hash_wires(0, sum), operand);
}

static mir_wire borrow_of(mir_word_circuit *words, mir_wires a, mir_wires b)
{
    mir_wire borrow = MIR_WIRE_FALSE;
    for (unsigned i = 0; i < a.width; i++)
        borrow = mir_majority(&words->circuit, a.bits[i] ^ 1, b.bits[i], borrow);
    return borrow;
}

/* A sum is below one of its operands exactly when the addition carried. */
mir_wire mir_wires_below(mir_word_circuit *words, mir_wires a, mir_wires b)
{
    uint64_t carry =
        words->carries.count ? mir_map_get(&words->carries, carry_key(a, b)).number : 0;
    return carry ? (mir_wire)(carry - 1) : borrow_of(words, a, b);
}

mir_wire mir_wires_less(mir_word_circuit *words, mir_wires a, mir_wires b)
{
    mir_wire borrow =
        borrow_of(words, mir_some_wires(a, 0, a.width - 1), mir_some_wires(b, 0, a.width - 1));
    return mir_majority(&words->circuit, mir_top_wire(a), mir_top_wire(b) ^ 1, borrow);
}

static mir_wires ripple(mir_word_circuit *words, mir_wires a, mir_wires b, mir_wire *carry)
{
    mir_circuit *circuit = &words->circuit;
    mir_wires sum = blank(words, a.width);
    for (unsigned i = 0; i < a.width; i++) {
        sum.bits[i] = mir_xor(circuit, mir_xor(circuit, a.bits[i], b.bits[i]), *carry);
        *carry = mir_majority(circuit, a.bits[i], b.bits[i], *carry);
    }
    return sum;
}

mir_wires mir_add_wires(mir_word_circuit *words, mir_wires a, mir_wires b, mir_wire carry)
{
    bool is_plain = carry == MIR_WIRE_FALSE;
    mir_wires sum = ripple(words, a, b, &carry);
    if (is_plain) {
        mir_map_at(words->circuit.arena, &words->carries, carry_key(sum, a))->number = carry + 1;
        mir_map_at(words->circuit.arena, &words->carries, carry_key(sum, b))->number = carry + 1;
    }
    return sum;
}

/* How many rows a multiplier gives. A run of ones takes one subtraction and one addition. */
static unsigned row_count(mir_wires multiplier)
{
    unsigned rows = 0;
    for (unsigned i = 0; i < multiplier.width; i++)
        rows +=
            multiplier.bits[i] != MIR_WIRE_FALSE &&
            (i < 2 || multiplier.bits[i] != MIR_WIRE_TRUE ||
             multiplier.bits[i - 1] != MIR_WIRE_TRUE || multiplier.bits[i - 2] != MIR_WIRE_TRUE);
    return rows;
}

static unsigned significant_width(mir_wires a)
{
    while (a.width && mir_top_wire(a) == MIR_WIRE_FALSE)
        a.width--;
    return a.width;
}

unsigned mir_product_cost(mir_wires a, mir_wires b)
{
    return row_count(a) < row_count(b) ? row_count(a) * significant_width(b)
                                       : row_count(b) * significant_width(a);
}

mir_wires mir_multiply_wires(mir_word_circuit *words, mir_wires a, mir_wires b)
{
    if (row_count(a) < row_count(b))
        return mir_multiply_wires(words, b, a);
    mir_wires total = mir_constant_wires(words, a.width, 0);
    mir_wires row = blank(words, a.width);
    for (unsigned i = 0, owed = 0; i < a.width; i++) {
        unsigned run = 0;
        while (i + run < a.width && b.bits[i + run] == MIR_WIRE_TRUE)
            run++;
        /* The run is 2^(i + run) - 2^i. Its first part is added at the bit after it. */
        bool subtracts = run > 2 && (i + run == a.width || b.bits[i + run] == MIR_WIRE_FALSE);
        mir_wire digit = owed ? MIR_WIRE_TRUE : b.bits[i];
        if (digit == MIR_WIRE_FALSE)
            continue;
        for (unsigned j = 0; j < a.width; j++)
            row.bits[j] = (j < i ? 0 : mir_and(&words->circuit, a.bits[j - i], digit)) ^ subtracts;
        mir_wire carry = subtracts;
        total = ripple(words, total, row, &carry);
        owed = subtracts;
        i += subtracts ? run - 1 : 0;
    }
    return total;
}

static mir_wires negated_if(mir_word_circuit *words, mir_wire condition, mir_wires a)
{
    mir_wires flipped = mir_chosen_wires(words, condition, mir_inverted_wires(words, a), a);
    return ripple(words, flipped, mir_constant_wires(words, a.width, 0), &condition);
}

/* Restoring division. The remainder is kept one bit wider than the divisor needs. */
mir_wires mir_divide_wires(mir_word_circuit *words, mir_wires a, mir_wires b, bool is_signed)
{
    if (is_signed) {
        mir_wires dividend = negated_if(words, mir_top_wire(a), a);
        mir_wires quotient =
            mir_divide_wires(words, dividend, negated_if(words, mir_top_wire(b), b), false);
        return negated_if(words, mir_xor(&words->circuit, mir_top_wire(a), mir_top_wire(b)),
                          quotient);
    }
    b.width = significant_width(b);
    mir_wires subtrahend =
        mir_inverted_wires(words, mir_extended_wires(words, b, b.width + 1, MIR_WIRE_FALSE));
    mir_wires remainder = mir_constant_wires(words, b.width + 1, 0);
    mir_wires quotient = blank(words, a.width);
    for (unsigned i = a.width; i-- > 0;) {
        remainder =
            mir_joined_wires(words, mir_some_wires(a, i, 1), mir_some_wires(remainder, 0, b.width));
        mir_wire fits = MIR_WIRE_TRUE;
        mir_wires reduced = ripple(words, remainder, subtrahend, &fits);
        remainder = mir_chosen_wires(words, fits, reduced, remainder);
        quotient.bits[i] = fits;
    }
    return quotient;
}

/* A barrel shifter: one stage for each bit of the count. */
mir_wires mir_shift_wires(mir_word_circuit *words, mir_op op, mir_wires a, mir_wires count)
{
    unsigned width = a.width;
    mir_wire fill = op == MIR_TERM_SHIFT_RIGHT_SIGNED ? mir_top_wire(a) : MIR_WIRE_FALSE;
    bool rotates = op == MIR_TERM_ROTATE_LEFT;
    mir_wires moved = blank(words, width);
    unsigned stage = 0;
    for (unsigned step = 1; stage < count.width && step && step < width; stage++) {
        for (unsigned i = 0; i < width; i++) {
            unsigned from = rotates || op == MIR_TERM_SHIFT_LEFT ? i - step : i + step;
            if (rotates)
                from = (from + width) % width;
            moved.bits[i] = from < width ? a.bits[from] : fill;
        }
        a = mir_chosen_wires(words, count.bits[stage], moved, a);
        step = rotates ? step * 2 % width : step * 2;
    }
    if (rotates)
        return a;
    mir_wire too_far = mir_any_wire(words, mir_some_wires(count, stage, count.width - stage));
    return mir_chosen_wires(words, too_far,
                            mir_extended_wires(words, mir_some_wires(a, 0, 0), width, fill), a);
}

static mir_wires count_ones(mir_word_circuit *words, mir_wires a, unsigned width)
{
    if (a.width == 1)
        return mir_extended_wires(words, a, width, MIR_WIRE_FALSE);
    unsigned half = a.width / 2;
    mir_wires low = count_ones(words, mir_some_wires(a, 0, half), width);
    mir_wire carry = MIR_WIRE_FALSE;
    return ripple(words, low, count_ones(words, mir_some_wires(a, half, a.width - half), width),
                  &carry);
}

mir_wires mir_count_wires(mir_word_circuit *words, mir_op op, mir_wires a)
{
    unsigned width = a.width < 7 ? a.width : 7;
    mir_wires count = op == MIR_TERM_COUNT_ONES ? count_ones(words, a, width)
                                                : mir_constant_wires(words, width, a.width);
    for (unsigned zeros = a.width; op != MIR_TERM_COUNT_ONES && zeros-- > 0;) {
        mir_wire bit = a.bits[op == MIR_TERM_TRAILING_ZEROS ? zeros : a.width - 1 - zeros];
        count = mir_chosen_wires(words, bit, mir_constant_wires(words, width, zeros), count);
    }
    return mir_extended_wires(words, count, a.width, MIR_WIRE_FALSE);
}

/* The fraction and the exponent, which order floats of one sign as they order integers. */
static mir_wires magnitude_of(mir_word_circuit *words, mir_wires number, bool no_nans,
                              mir_wire *any_nan)
{
    unsigned format = number.width;
    mir_wires fraction = mir_some_wires(number, 0, mir_precision(format) - 1);
    mir_wires exponent =
        mir_some_wires(number, format - 1 - mir_exponent_width(format), mir_exponent_width(format));
    if (!no_nans) {
        mir_wire is_finite = mir_any_wire(words, mir_inverted_wires(words, exponent));
        mir_wire is_nan = mir_and(&words->circuit, is_finite ^ 1, mir_any_wire(words, fraction));
        *any_nan = mir_or(&words->circuit, *any_nan, is_nan);
    }
    return mir_joined_wires(words, fraction, exponent);
}

void mir_compare_float_wires(mir_word_circuit *words, mir_wires a, mir_wires b, bool no_nans,
                             mir_wire *outcomes)
{
    mir_circuit *circuit = &words->circuit;
    mir_wire unordered = MIR_WIRE_FALSE;
    mir_wires x = magnitude_of(words, a, no_nans, &unordered);
    mir_wires y = magnitude_of(words, b, no_nans, &unordered);
    mir_wire x_is_nonzero = mir_any_wire(words, x);
    mir_wire nonzero = mir_or(circuit, x_is_nonzero, mir_any_wire(words, y));
    mir_wire opposite = mir_xor(circuit, mir_top_wire(a), mir_top_wire(b));
    mir_wire equal = mir_mux(circuit, opposite, nonzero ^ 1, mir_wires_equal(words, x, y));
    /* If they are not equal, either order of the magnitudes tells the other. */
    mir_wire smaller = mir_hash_wires(0, x) < mir_hash_wires(0, y) ? borrow_of(words, x, y)
                                                                   : borrow_of(words, y, x) ^ 1;
    mir_wire less = mir_xor(circuit, mir_top_wire(a), mir_and(circuit, opposite ^ 1, smaller));
    mir_wire unequal = mir_and(circuit, unordered ^ 1, equal ^ 1);
    outcomes[0] = mir_and(circuit, unequal, less);
    outcomes[1] = mir_and(circuit, unordered ^ 1, equal);
    outcomes[2] = mir_and(circuit, unequal, less ^ 1);
    outcomes[3] = unordered;
}
