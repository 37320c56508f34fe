/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Cuts terms up, joins them and extends them.

   The low 8, 16 or 32 bits of arithmetic, logic or a choice are that operation on the low bits of
   its arguments. Higher bits stay an extraction, which is how their pieces are joined again. */
#include "core/terms/rules.h"

static const mir_term *plain_extract(mir_terms *terms, const mir_term *term, unsigned low,
                                     unsigned width)
{
    mir_term draft = {
        .op = MIR_TERM_EXTRACT, .width = width, .count = 1, .number = low, .args = {term}};
    return mir_intern_term(terms, &draft);
}

static const mir_term *narrow_operation(mir_terms *terms, const mir_term *term, unsigned width)
{
    const mir_term *const *args = term->args;
    if (term->op == MIR_TERM_SELECT) {
        const mir_term *if_true = mir_extract(terms, args[1], 0, width);
        return mir_select(terms, args[0], if_true, mir_extract(terms, args[2], 0, width));
    }
    const mir_term *a = mir_extract(terms, args[0], 0, width);
    if (term->op == MIR_TERM_SHIFT_LEFT)
        return mir_shift(terms, term->op, a, args[1]);
    const mir_term *b = mir_extract(terms, args[1], 0, width);
    if (term->op == MIR_TERM_AND || term->op == MIR_TERM_OR || term->op == MIR_TERM_XOR)
        return mir_logic(terms, term->op, a, b);
    return mir_sum_or_product(terms, term->op, a, b);
}

static uint64_t narrowing_key(const mir_term *term, unsigned width)
{
    return (uint64_t)term->id << 8 | width;
}

const mir_term *mir_known_low_part(const mir_terms *terms, const mir_term *term, unsigned width)
{
    return mir_map_get(&terms->narrowed, narrowing_key(term, width)).constant;
}

/* The answer is remembered, so it does not depend on the depth at which it is asked for again. */
static const mir_term *narrow(mir_terms *terms, const mir_term *term, unsigned width)
{
    const mir_term *result = mir_known_low_part(terms, term, width);
    if (result)
        return result;
    /* A double word may be in two registers in one version only, so both go by its low word. */
    const mir_term *word = term->width > 32 && width < 32 ? narrow(terms, term, 32) : NULL;
    if (++terms->depth >= MIR_MAX_REWRITE_DEPTH)
        result = plain_extract(terms, term, 0, width);
    else
        result = word ? mir_extract(terms, word, 0, width) : narrow_operation(terms, term, width);
    terms->depth--;
    mir_map_at(terms->arena, &terms->narrowed, narrowing_key(term, width))->constant = result;
    return result;
}

static const mir_term *extract_from_operation(mir_terms *terms, const mir_term *term, unsigned low,
                                              unsigned width)
{
    unsigned needed = 8;
    while (needed < low + width)
        needed *= 2;
    if (needed >= term->width)
        return plain_extract(terms, term, low, width);
    const mir_term *part = narrow(terms, term, needed);
    if (part->op == MIR_TERM_EXTRACT && part->args[0] == term)
        return plain_extract(terms, term, low, width);
    return mir_extract(terms, part, low, width);
}

/* Only the bytes that hold the bits are loaded. */
static const mir_term *extract_from_load(mir_terms *terms, const mir_term *load, unsigned low,
                                         unsigned width)
{
    unsigned first = low / 8 * 8;
    unsigned end = (low + width + 7) / 8 * 8;
    if (load->width % 8 || end - first == load->width)
        return plain_extract(terms, load, low, width);
    unsigned skipped = terms->big_endian ? load->width - end : first;
    const mir_term *bytes =
        mir_load(terms, load->args[0], mir_offset(terms, load->args[1], skipped / 8), end - first);
    return mir_extract(terms, bytes, low - first, width);
}

const mir_term *mir_extract(mir_terms *terms, const mir_term *term, unsigned low, unsigned width)
{
    if (width == term->width)
        return term;
    const mir_term *inner = term->args[0];
    switch (term->op) {
    case MIR_TERM_CONSTANT:
        return mir_constant(terms, width, term->number >> low);
    case MIR_TERM_UNDEFINED:
        return mir_undefined(terms, width);
    case MIR_TERM_VARIABLE:
        if (low + width <= term->aligned_bits)
            return mir_constant(terms, width, 0);
        return plain_extract(terms, term, low, width);
    case MIR_TERM_EXTRACT:
        return mir_extract(terms, inner, low + (unsigned)term->number, width);
    case MIR_TERM_CONCAT: {
        if (low + width <= inner->width)
            return mir_extract(terms, inner, low, width);
        if (low >= inner->width)
            return mir_extract(terms, term->args[1], low - inner->width, width);
        const mir_term *lower = mir_extract(terms, inner, low, inner->width - low);
        return mir_concat(terms, lower, mir_extract(terms, term->args[1], 0, width - lower->width));
    }
    case MIR_TERM_SIGN_EXTEND: {
        unsigned first = low < inner->width ? low : inner->width - 1U;
        unsigned kept = width < inner->width - first ? width : inner->width - first;
        return mir_resize(terms, mir_extract(terms, inner, first, kept), width, MIR_FILL_SIGN);
    }
    case MIR_TERM_LOAD:
        return extract_from_load(terms, term, low, width);
    case MIR_TERM_XOR:
        if (mir_is_constant(term->args[1])) {
            inner = mir_extract(terms, inner, low, width);
            return mir_logic(terms, term->op, inner, mir_extract(terms, term->args[1], low, width));
        }
        return extract_from_operation(terms, term, low, width);
    case MIR_TERM_ADD:
    case MIR_TERM_SUBTRACT:
    case MIR_TERM_MULTIPLY:
    case MIR_TERM_AND:
    case MIR_TERM_OR:
    case MIR_TERM_SHIFT_LEFT:
    case MIR_TERM_SELECT:
        return extract_from_operation(terms, term, low, width);
    default:
        return plain_extract(terms, term, low, width);
    }
}

/* Whether `piece` is the bits of `whole` from `low` up. The samples rule out most cases cheaply. */
static bool is_piece_of(mir_terms *terms, const mir_term *piece, const mir_term *whole,
                        unsigned low)
{
    uint64_t compared =
        mir_mask(piece->width) & ~(piece->sample.undefined | whole->sample.undefined >> low);
    return ((piece->sample.value ^ whole->sample.value >> low) & compared) == 0 &&
           mir_extract(terms, whole, low, piece->width) == piece;
}

static const mir_term *source_of(const mir_term *piece, unsigned *low)
{
    *low = piece->op == MIR_TERM_EXTRACT ? (unsigned)piece->number : 0;
    return piece->op == MIR_TERM_EXTRACT ? piece->args[0] : piece;
}

static const mir_term *rejoin_loads(mir_terms *terms, const mir_term *low, const mir_term *high)
{
    unsigned start;
    unsigned high_start;
    const mir_term *lower = source_of(low, &start);
    const mir_term *upper = source_of(high, &high_start);
    if (lower->op != MIR_TERM_LOAD || upper->op != MIR_TERM_LOAD ||
        lower->args[0] != upper->args[0] || (lower->width | upper->width) % 8)
        return NULL;
    unsigned end = start + low->width;
    unsigned width = end - end % 8 + upper->width;
    if (end % 8 != high_start || width > 64)
        return NULL;
    const mir_term *first = (terms->big_endian ? upper : lower)->args[1];
    const mir_term *second = (terms->big_endian ? lower : upper)->args[1];
    uint64_t distance = (width - (terms->big_endian ? lower : upper)->width) / 8;
    if (mir_base_of(first) != mir_base_of(second) && !mir_is_constant(first))
        return NULL;
    if (mir_offset(terms, first, (int64_t)distance) != second)
        return NULL;
    return mir_extract(terms, mir_load(terms, lower->args[0], first, width), start,
                       low->width + high->width);
}

static uint64_t flipped_bits(const mir_term *term)
{
    return mir_atom_of(term) == term ? 0 : term->args[1]->number;
}

/* The one term that two neighbouring pieces were cut from, or null. */
static const mir_term *rejoin(mir_terms *terms, const mir_term *low, const mir_term *high)
{
    unsigned width = low->width + high->width;
    if (high->op == MIR_TERM_UNDEFINED)
        return low->op == high->op ? mir_undefined(terms, width) : NULL;
    if (mir_is_constant(high))
        return low->op == high->op
                   ? mir_constant(terms, width, low->number | high->number << low->width)
                   : NULL;
    if (high->op == MIR_TERM_EXTRACT && high->number >= low->width) {
        unsigned start = (unsigned)high->number - low->width;
        if (is_piece_of(terms, low, high->args[0], start))
            return mir_extract(terms, high->args[0], start, width);
    }
    const mir_term *sign = high->op == MIR_TERM_SIGN_EXTEND ? high->args[0] : high;
    if (sign->width == 1 && is_piece_of(terms, sign, low, low->width - 1U))
        return mir_resize(terms, low, width, MIR_FILL_SIGN);
    if (high->op == MIR_TERM_SIGN_EXTEND)
        return mir_resize(terms, mir_concat(terms, low, sign), width, MIR_FILL_SIGN);
    uint64_t flipped = flipped_bits(low) | flipped_bits(high) << low->width;
    if (!flipped)
        return rejoin_loads(terms, low, high);
    const mir_term *whole = rejoin(terms, mir_atom_of(low), mir_atom_of(high));
    if (!whole || whole->op == MIR_TERM_CONCAT || whole->op == MIR_TERM_SIGN_EXTEND)
        return NULL;
    return mir_logic(terms, MIR_TERM_XOR, whole, mir_constant(terms, width, flipped));
}

/* Concatenations lean to the low side: the high part is never one itself. */
const mir_term *mir_concat(mir_terms *terms, const mir_term *low, const mir_term *high)
{
    if (high->op == MIR_TERM_CONCAT)
        return mir_concat(terms, mir_concat(terms, low, high->args[0]), high->args[1]);
    const mir_term *whole = rejoin(terms, low, high);
    if (whole)
        return whole;
    if (low->op == MIR_TERM_CONCAT && (whole = rejoin(terms, low->args[1], high)))
        return mir_concat(terms, low->args[0], whole);
    return mir_make(terms, MIR_TERM_CONCAT, low->width + high->width, low, high);
}

static const mir_term *sign_extend(mir_terms *terms, const mir_term *term, unsigned width)
{
    if (term->op == MIR_TERM_SIGN_EXTEND)
        term = term->args[0];
    if (term->op == MIR_TERM_UNDEFINED)
        return mir_undefined(terms, width);
    if (term->op == MIR_TERM_CONCAT &&
        (mir_is_constant(term->args[1]) || term->args[1]->op == MIR_TERM_UNDEFINED))
        return mir_concat(terms, term->args[0],
                          sign_extend(terms, term->args[1], width - term->args[0]->width));
    if (term->op != MIR_TERM_LOAD && mir_known_zeros(term) & mir_sign_bit(term->width))
        return mir_resize(terms, term, width, MIR_FILL_ZERO);
    return mir_make(terms, MIR_TERM_SIGN_EXTEND, width, term, NULL);
}

const mir_term *mir_resize(mir_terms *terms, const mir_term *term, unsigned width, mir_fill fill)
{
    if (width <= term->width)
        return mir_extract(terms, term, 0, width);
    if (fill == MIR_FILL_SIGN)
        return sign_extend(terms, term, width);
    unsigned rest = width - term->width;
    return mir_concat(terms, term,
                      fill == MIR_FILL_ZERO ? mir_constant(terms, rest, 0)
                                            : mir_undefined(terms, rest));
}
