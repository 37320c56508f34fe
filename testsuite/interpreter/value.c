/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "testsuite/interpreter/value.h"

#include <math.h>

void copy_bits(value *to, unsigned to_position, const value *from, unsigned from_position,
               unsigned width)
{
    while (width) {
        unsigned farther =
            to_position % SCALAR_BITS > from_position % SCALAR_BITS ? to_position : from_position;
        unsigned room = SCALAR_BITS - farther % SCALAR_BITS;
        unsigned count = width < room ? width : room;
        set_field(to, to_position, count, field_of(from, from_position, count));
        to_position += count;
        from_position += count;
        width -= count;
    }
}

static __int128 as_signed(wide bits, unsigned width)
{
    return (__int128)(bits << (SCALAR_BITS - width)) >> (SCALAR_BITS - width);
}

static unsigned width_of(const mir_mode *mode)
{
    return mode->size * 8;
}

static scalar undefined_result(const operation *task)
{
    return (scalar){task->junk, ~(wide)0};
}

/* A result of which every bit depends on every bit of the operands. */
static scalar mixed(const operation *task, wide bits)
{
    const scalar *operands = task->operands;
    bool undefined = operands[0].undefined | operands[1].undefined | operands[2].undefined;
    return (scalar){bits, undefined ? ~(wide)0 : 0};
}

/* A result of which each bit depends on the same and lower bits of the operands. */
static scalar carried(const operation *task, wide bits)
{
    wide undefined = task->operands[0].undefined | task->operands[1].undefined;
    return (scalar){bits, undefined | (0 - undefined)};
}

/* Floats. Binary32 is computed in binary64 and rounded again, which gives the correctly rounded
   sum, product, quotient and square root. */

static double as_float(const mir_mode *mode, wide bits)
{
    union {
        uint32_t bits;
        float number;
    } narrow = {(uint32_t)bits};
    union {
        uint64_t bits;
        double number;
    } full = {(uint64_t)bits};
    return mode->size == 4 ? narrow.number : full.number;
}

/* The exponent and the quiet bit. */
static wide nan_bits(const mir_mode *mode)
{
    return mode->size == 4 ? 0x7fc00000 : 0x7ff8000000000000;
}

static bool is_certain_nan(const mir_mode *mode, scalar number)
{
    return (number.bits & ~number.undefined & nan_bits(mode)) == nan_bits(mode);
}

/* Any NaN result matches any other, so its sign and payload are undefined. */
static scalar any_nan(const operation *task)
{
    return (scalar){nan_bits(task->mode), ~nan_bits(task->mode)};
}

static scalar rounded(const operation *task, double number)
{
    union {
        float number;
        uint32_t bits;
    } narrow = {(float)number};
    union {
        double number;
        uint64_t bits;
    } full = {number};
    scalar result = mixed(task, task->mode->size == 4 ? narrow.bits : full.bits);
    return isnan(number) && !result.undefined ? any_nan(task) : result;
}

static scalar float_from_integer(const operation *task)
{
    wide bits = task->operands[0].bits;
    __int128 number =
        task->code == MIR_FLOAT ? as_signed(bits, width_of(task->operand_mode)) : (__int128)bits;
    return rounded(task, task->mode->size == 4 ? (float)number : (double)number);
}

static scalar integer_from_float(const operation *task)
{
    double whole = trunc(as_float(task->operand_mode, task->operands[0].bits));
    bool is_signed = task->code == MIR_FIX;
    double limit = ldexp(1, (int)width_of(task->mode) - is_signed);
    if (!(whole < limit && whole >= (is_signed ? -limit : 0)))
        return undefined_result(task);
    return mixed(task, (wide)(__int128)whole);
}

static scalar compute_float(operation *task)
{
    const mir_mode *mode = task->operand_mode;
    scalar first = task->operands[0];
    wide sign = (wide)1 << (width_of(task->mode) - 1);
    double a = as_float(mode, first.bits);
    double b = as_float(mode, task->operands[1].bits);
    double c = as_float(mode, task->operands[2].bits);
    if (task->code == MIR_NEG)
        return (scalar){first.bits ^ sign, first.undefined};
    if (task->code == MIR_ABS)
        return (scalar){first.bits & ~sign, first.undefined & ~sign};
    if (task->code == MIR_SMIN || task->code == MIR_SMAX)
        return isunordered(a, b) || (a == 0 && b == 0)
                   ? undefined_result(task)
                   : rounded(task, (a < b) == (task->code == MIR_SMIN) ? a : b);
    for (unsigned i = 0; i < 3; i++)
        if (is_certain_nan(mode, task->operands[i]))
            return any_nan(task);
    switch (task->code) {
    case MIR_PLUS:
        return rounded(task, a + b);
    case MIR_MINUS:
        return rounded(task, a - b);
    case MIR_MULT:
        return rounded(task, a * b);
    case MIR_DIV:
        return rounded(task, a / b);
    case MIR_SQRT:
        return rounded(task, sqrt(a));
    case MIR_FMA:
        return rounded(task, mode->size == 4 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c));
    case MIR_FLOAT_EXTEND:
    case MIR_FLOAT_TRUNCATE:
        return rounded(task, a);
    case MIR_FIX:
        return rounded(task, trunc(a));
    default:
        task->unsupported = true;
        return first;
    }
}

/* Integers. */

static scalar divide(operation *task)
{
    unsigned width = width_of(task->mode);
    wide a = task->operands[0].bits;
    wide b = task->operands[1].bits;
    bool is_signed = task->code == MIR_DIV || task->code == MIR_MOD;
    bool is_quotient = task->code == MIR_DIV || task->code == MIR_UDIV;
    bool by_minus_one = is_signed && b == ones(width);
    task->may_fault = task->operands[1].undefined || (by_minus_one && task->operands[0].undefined);
    task->faults = b == 0;
    task->overflows = by_minus_one && a == (wide)1 << (width - 1);
    if (task->faults)
        return undefined_result(task);
    if (by_minus_one)
        return mixed(task, is_quotient ? 0 - a : 0);
    if (!is_signed)
        return mixed(task, is_quotient ? a / b : a % b);
    return mixed(task, (wide)(is_quotient ? as_signed(a, width) / as_signed(b, width)
                                          : as_signed(a, width) % as_signed(b, width)));
}

static wide shifted(mir_code code, wide bits, unsigned count, unsigned width)
{
    unsigned rest = (width - count) % width;
    switch (code) {
    case MIR_ASHIFT:
        return bits << count;
    case MIR_LSHIFTRT:
        return bits >> count;
    case MIR_ASHIFTRT:
        return (wide)(as_signed(bits, width) >> count);
    case MIR_ROTATE:
        return bits << count | bits >> rest;
    default:
        return bits >> count | bits << rest;
    }
}

static scalar shift(operation *task)
{
    unsigned width = width_of(task->mode);
    scalar first = task->operands[0];
    scalar count = task->operands[1];
    if (task->machine->shift_count_truncated || task->code >= MIR_ROTATE)
        count = (scalar){count.bits % width, count.undefined % width};
    task->out_of_range = count.bits >= width;
    unsigned places = (unsigned)(count.bits % width);
    scalar result = {shifted(task->code, first.bits, places, width),
                     shifted(task->code, first.undefined, places, width)};
    if (task->out_of_range || count.undefined)
        result.undefined = ~(wide)0;
    return result;
}

static scalar count_bits(const operation *task)
{
    unsigned width = width_of(task->operand_mode);
    unsigned set = 0;
    unsigned lowest = 0; /* These two count from 1. */
    unsigned highest = 0;
    for (unsigned bit = 0; bit < width; bit++) {
        if (task->operands[0].bits >> bit & 1) {
            lowest = set++ ? lowest : bit + 1;
            highest = bit + 1;
        }
    }
    if (task->code == MIR_POPCOUNT || task->code == MIR_PARITY)
        return mixed(task, task->code == MIR_PARITY ? set % 2 : set);
    if (task->code == MIR_FFS)
        return mixed(task, lowest);
    if (set)
        return mixed(task, task->code == MIR_CLZ ? width - highest : lowest - 1);
    unsigned size = (unsigned)__builtin_ctz(width / 8);
    const mir_machine *machine = task->machine;
    if (size < 4 && task->code == MIR_CLZ && machine->clz_at_zero[size].defined)
        return mixed(task, (wide)machine->clz_at_zero[size].value);
    if (size < 4 && task->code == MIR_CTZ && machine->ctz_at_zero[size].defined)
        return mixed(task, (wide)machine->ctz_at_zero[size].value);
    return undefined_result(task);
}

static wide bytes_reversed(wide bits, unsigned width)
{
    wide result = 0;
    for (unsigned position = 0; position < width; position += 8)
        result = result << 8 | (bits >> position & 0xff);
    return result;
}

static scalar compute_integer(operation *task)
{
    enum { LOW_PART = 0xfff };
    unsigned width = width_of(task->operand_mode);
    scalar a = task->operands[0];
    scalar b = task->operands[1];
    bool less = as_signed(a.bits, width) < as_signed(b.bits, width);
    switch (task->code) {
    case MIR_PLUS:
        return carried(task, a.bits + b.bits);
    case MIR_MINUS:
        return carried(task, a.bits - b.bits);
    case MIR_MULT:
        return carried(task, a.bits * b.bits);
    case MIR_NEG:
        return carried(task, 0 - a.bits);
    case MIR_SMUL_HIGHPART:
        task->unsupported = width > 64;
        return mixed(task, (wide)as_signed(a.bits, width) * (wide)as_signed(b.bits, width) >>
                               width % SCALAR_BITS);
    case MIR_UMUL_HIGHPART:
        task->unsupported = width > 64;
        return mixed(task, a.bits * b.bits >> width % SCALAR_BITS);
    case MIR_SMIN:
    case MIR_SMAX:
        return mixed(task, less == (task->code == MIR_SMIN) ? a.bits : b.bits);
    case MIR_UMIN:
    case MIR_UMAX:
        return mixed(task, (a.bits < b.bits) == (task->code == MIR_UMIN) ? a.bits : b.bits);
    case MIR_ABS:
        return mixed(task, less ? 0 - a.bits : a.bits);
    case MIR_BSWAP:
        return (scalar){bytes_reversed(a.bits, width), bytes_reversed(a.undefined, width)};
    case MIR_HIGH:
        return carried(task, a.bits & ~(wide)LOW_PART);
    case MIR_LO_SUM:
        return carried(task, a.bits + (b.bits & LOW_PART));
    case MIR_SIGN_EXTEND:
        return (scalar){(wide)as_signed(a.bits, width), (wide)as_signed(a.undefined, width)};
    case MIR_ZERO_EXTEND:
    case MIR_TRUNCATE:
        return a;
    default:
        task->unsupported = true;
        return a;
    }
}

static scalar compute_bitwise(const operation *task)
{
    scalar a = task->operands[0];
    scalar b = task->operands[1];
    wide undefined = a.undefined | b.undefined;
    switch (task->code) {
    case MIR_AND:
        return (scalar){a.bits & b.bits,
                        undefined & (a.bits | a.undefined) & (b.bits | b.undefined)};
    case MIR_IOR:
        return (scalar){a.bits | b.bits,
                        undefined & (~a.bits | a.undefined) & (~b.bits | b.undefined)};
    case MIR_XOR:
        return (scalar){a.bits ^ b.bits, undefined};
    default:
        return (scalar){~a.bits, undefined};
    }
}

static bool is_supported(const mir_mode *mode)
{
    if (mode->kind == MIR_MODE_FLOAT)
        return mode->size == 4 || mode->size == 8;
    return mode->kind == MIR_MODE_INT && mode->size * 8 <= SCALAR_BITS;
}

scalar compute(operation *task)
{
    mir_code code = task->code;
    if (!is_supported(task->mode) || !is_supported(task->operand_mode)) {
        task->unsupported = true;
        return undefined_result(task);
    }
    if ((code >= MIR_AND && code <= MIR_XOR) || code == MIR_NOT)
        return compute_bitwise(task);
    if (code == MIR_FLOAT || code == MIR_UNSIGNED_FLOAT)
        return float_from_integer(task);
    if (task->mode->kind == MIR_MODE_FLOAT)
        return compute_float(task);
    if (code == MIR_FIX || code == MIR_UNSIGNED_FIX)
        return integer_from_float(task);
    if (code >= MIR_DIV && code <= MIR_UMOD)
        return divide(task);
    if (code >= MIR_ASHIFT && code <= MIR_ROTATERT)
        return shift(task);
    if (code >= MIR_POPCOUNT && code <= MIR_FFS)
        return count_bits(task);
    return compute_integer(task);
}

/* The bits of a condition code. With none set, the left operand is the greater. */
enum { EQUAL = 1, LESS = 2, BELOW = 4, UNORDERED = 8 };

scalar condition_code(const mir_mode *mode, scalar left, scalar right)
{
    wide undefined = left.undefined | right.undefined;
    if (mode->kind == MIR_MODE_FLOAT) {
        if (is_certain_nan(mode, left) || is_certain_nan(mode, right))
            return (scalar){UNORDERED, 0};
        double a = as_float(mode, left.bits);
        double b = as_float(mode, right.bits);
        unsigned bits = isunordered(a, b) ? UNORDERED : a == b ? EQUAL : a < b ? LESS | BELOW : 0;
        return (scalar){bits, undefined ? EQUAL | LESS | BELOW | UNORDERED : 0};
    }
    unsigned width = width_of(mode);
    unsigned bits = (left.bits == right.bits ? EQUAL : 0) | (left.bits < right.bits ? BELOW : 0) |
                    (as_signed(left.bits, width) < as_signed(right.bits, width) ? LESS : 0);
    bool unequal = (left.bits ^ right.bits) & ~undefined;
    return (scalar){bits, !undefined ? 0 : unequal ? LESS | BELOW : EQUAL | LESS | BELOW};
}

scalar test_condition(mir_code code, scalar condition)
{
    /* Each test asks whether any of some bits is set, or whether none is. */
    static const struct {
        uint8_t bits;
        bool none;
    } tests[MIR_CODE_COUNT] = {
        [MIR_EQ] = {EQUAL, false},
        [MIR_NE] = {EQUAL, true},
        [MIR_LT] = {LESS, false},
        [MIR_UNGE] = {LESS, true},
        [MIR_LE] = {LESS | EQUAL, false},
        [MIR_UNGT] = {LESS | EQUAL, true},
        [MIR_UNLT] = {LESS | UNORDERED, false},
        [MIR_GE] = {LESS | UNORDERED, true},
        [MIR_UNLE] = {LESS | EQUAL | UNORDERED, false},
        [MIR_GT] = {LESS | EQUAL | UNORDERED, true},
        [MIR_LTU] = {BELOW, false},
        [MIR_GEU] = {BELOW, true},
        [MIR_LEU] = {BELOW | EQUAL, false},
        [MIR_GTU] = {BELOW | EQUAL, true},
        [MIR_UNORDERED] = {UNORDERED, false},
        [MIR_ORDERED] = {UNORDERED, true},
        [MIR_UNEQ] = {EQUAL | UNORDERED, false},
        [MIR_LTGT] = {EQUAL | UNORDERED, true},
    };
    bool any = condition.bits & tests[code].bits;
    return (scalar){any != tests[code].none, (condition.undefined & tests[code].bits) != 0};
}
