/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/decide/blast.h"

#include "core/terms/build.h"
#include "core/terms/ieee.h"

static const mir_blasted *argument(const mir_blaster *blaster, const mir_term *term, unsigned index)
{
    return mir_blasted_term(blaster, term->args[index]);
}

static mir_wires one_wire(mir_blaster *blaster, mir_wire wire, unsigned width)
{
    return mir_extended_wires(&blaster->words, (mir_wires){0, NULL}, width, wire);
}

static mir_wires undefined_wires(mir_blaster *blaster, const mir_blasted *blasted)
{
    return blasted->undefined.width ? blasted->undefined
                                    : one_wire(blaster, MIR_WIRE_FALSE, blasted->value.width);
}

/* Inputs for the bits of a word that are not in `zeros`. */
static mir_wires fresh_wires(mir_blaster *blaster, unsigned width, uint64_t preferred,
                             uint64_t zeros)
{
    mir_wires result = mir_constant_wires(&blaster->words, width, 0);
    for (unsigned i = 0; i < width; i++)
        if (!(zeros >> i & 1))
            result.bits[i] = mir_new_input(&blaster->words.circuit, i, preferred >> i & 1);
    return result;
}

static mir_wires bitwise(mir_blaster *blaster, mir_wire (*gate)(mir_circuit *, mir_wire, mir_wire),
                         mir_wires a, mir_wires b)
{
    mir_wires result = one_wire(blaster, MIR_WIRE_FALSE, a.width);
    for (unsigned i = 0; i < a.width; i++)
        result.bits[i] = gate(&blaster->words.circuit, a.bits[i], b.bits[i]);
    return result;
}

/* Unknown functions. */

/* Which bits are undefined is part of an argument, since a store keeps that. Arguments that commute
   are ordered by their samples, which are equal if their values always are. */
static mir_wires all_arguments(mir_blaster *blaster, const mir_term *term)
{
    mir_word_circuit *words = &blaster->words;
    unsigned swap = mir_commutes(term) && term->args[1]->sample.value < term->args[0]->sample.value;
    mir_wires all = {0, NULL};
    for (unsigned i = 0; i < term->count; i++) {
        const mir_blasted *arg = argument(blaster, term, i < 2 ? i ^ swap : i);
        if (!mir_is_store(term)) {
            all = mir_joined_wires(words, all, arg->value);
            continue;
        }
        mir_wires undefined = undefined_wires(blaster, arg);
        all = mir_joined_wires(words, all, undefined);
        all = mir_joined_wires(words, all, bitwise(blaster, mir_or, arg->value, undefined));
    }
    return all;
}

static mir_wires apply_unknown(mir_blaster *blaster, mir_blasted *blasted)
{
    const mir_term *term = blasted->term;
    mir_arena *arena = blaster->words.circuit.arena;
    mir_wires arguments = all_arguments(blaster, term);
    blasted->is_unknown = true;
    uint64_t key = mir_hash_wires(mir_function_name(term), arguments);
    uint64_t known = mir_map_get(&blaster->results, key).number;
    if (known)
        return blaster->applications.items[known - 1].result;
    mir_wires result = fresh_wires(blaster, term->width, blasted->preferred, 0);
    *MIR_PUSH(arena, &blaster->applications) =
        (mir_application){.term = term, .arguments = arguments, .result = result};
    mir_map_at(arena, &blaster->results, key)->number = blaster->applications.count;
    return result;
}

/* Where the byte at `offset` lies in the value of a load. */
static unsigned byte_position(const mir_blaster *blaster, const mir_term *load, unsigned offset)
{
    return blaster->big_endian ? load->width - 8 - 8 * offset : 8 * offset;
}

/* Loads at constant distances from one base share the wires of their bytes, even if they are cut.
 */
static mir_wires blast_load(mir_blaster *blaster, mir_blasted *blasted)
{
    const mir_term *term = blasted->term;
    const mir_term *memory = blasted->memory ? blasted->memory : term->args[0];
    const mir_term *address = term->args[1];
    mir_arena *arena = blaster->words.circuit.arena;
    uint64_t base = mir_mix(memory->id, mir_is_constant(address) ? 0 : mir_base_of(address)->id);
    uint64_t start = mir_is_constant(address) ? address->number : mir_offset_of(address);
    mir_wires result = one_wire(blaster, MIR_WIRE_FALSE, term->width);
    for (unsigned offset = 0; offset < term->width / 8U; offset++) {
        unsigned position = byte_position(blaster, term, offset);
        uint64_t key = mir_mix(base, (start + offset) & mir_mask(address->width));
        mir_wire *byte = mir_map_get(&blaster->results, key).pointer;
        if (!byte) {
            byte = fresh_wires(blaster, position + 8, blasted->preferred, mir_mask(position)).bits +
                   position;
            mir_map_at(arena, &blaster->results, key)->pointer = byte;
        }
        memcpy(result.bits + position, byte, 8 * sizeof *byte);
    }
    blasted->is_unknown = true;
    if (!blasted->is_cut)
        *MIR_PUSH(arena, &blaster->applications) =
            (mir_application){term, mir_blasted_term(blaster, memory)->value, result,
                              argument(blaster, term, 1)->value};
    return result;
}

static bool have_same_value(const mir_blaster *blaster, mir_wires a, mir_wires b)
{
    for (unsigned i = 0; i < a.width; i++)
        if (mir_wire_value(&blaster->words.circuit, a.bits[i]) !=
            mir_wire_value(&blaster->words.circuit, b.bits[i]))
            return false;
    return true;
}

static bool is_bytewise(const mir_term *term)
{
    return term->op == MIR_TERM_LOAD && term->width % 8 == 0;
}

static void require_implication(mir_blaster *blaster, mir_wire premise, mir_wires a, mir_wires b)
{
    mir_circuit *circuit = &blaster->words.circuit;
    mir_require(circuit, mir_or(circuit, premise ^ 1, mir_wires_equal(&blaster->words, a, b)));
}

/* The same for a load `b` that starts within a load `a`. */
static bool require_overlap(mir_blaster *blaster, const mir_application *a,
                            const mir_application *b)
{
    mir_word_circuit *words = &blaster->words;
    unsigned width = a->address.width;
    uint64_t distance =
        (mir_wires_value(words, b->address) - mir_wires_value(words, a->address)) & mir_mask(width);
    if (width != b->address.width || distance >= a->term->width / 8U ||
        !have_same_value(blaster, a->arguments, b->arguments))
        return false;
    unsigned size = a->term->width / 8U - (unsigned)distance;
    size = size < b->term->width / 8U ? size : b->term->width / 8U;
    unsigned lowest = blaster->big_endian ? size - 1 : 0;
    mir_wires x = mir_some_wires(
        a->result, byte_position(blaster, a->term, (unsigned)distance + lowest), 8 * size);
    mir_wires y = mir_some_wires(b->result, byte_position(blaster, b->term, lowest), 8 * size);
    if (have_same_value(blaster, x, y))
        return false;
    mir_wires moved = mir_add_wires(words, a->address, mir_constant_wires(words, width, distance),
                                    MIR_WIRE_FALSE);
    mir_wire meet = mir_wires_equal(words, moved, b->address);
    require_implication(
        blaster, mir_and(&words->circuit, meet, mir_wires_equal(words, a->arguments, b->arguments)),
        x, y);
    return true;
}

static bool require_pair(mir_blaster *blaster, const mir_application *a, const mir_application *b)
{
    if (a->arguments.width != b->arguments.width)
        return false;
    if (is_bytewise(a->term) && is_bytewise(b->term))
        return require_overlap(blaster, a, b) || require_overlap(blaster, b, a);
    if (a->term->op != b->term->op || mir_function_name(a->term) != mir_function_name(b->term) ||
        !have_same_value(blaster, a->arguments, b->arguments) ||
        have_same_value(blaster, a->result, b->result))
        return false;
    require_implication(blaster, mir_wires_equal(&blaster->words, a->arguments, b->arguments),
                        a->result, b->result);
    return true;
}

bool mir_refine(mir_blaster *blaster)
{
    bool broken = false;
    for (unsigned i = 0; i < blaster->placed.count; i++) {
        mir_wires address = blaster->placed.items[i]->value;
        if (mir_wires_value(&blaster->words, address) == 0) {
            mir_require(&blaster->words.circuit, mir_any_wire(&blaster->words, address));
            broken = true;
        }
    }
    const mir_application *applications = blaster->applications.items;
    for (unsigned i = 1; i < blaster->applications.count; i++) {
        bool found = false;
        for (unsigned j = 0; j < i && !found; j++)
            found = require_pair(blaster, &applications[j], &applications[i]);
        broken |= found;
    }
    return broken;
}

/* Arithmetic. */

enum { MAX_ADDENDS = 2 * MIR_MAX_SUMMANDS + 2 };

typedef struct addends {
    unsigned count;
    mir_wires values[MAX_ADDENDS];
    bool subtracted[MAX_ADDENDS];
} addends;

/* The last addend comes first. */
static void list_addends(const mir_blaster *blaster, const mir_term *term, addends *list)
{
    for (bool descends = true; descends;) {
        list->values[list->count] = argument(blaster, term, 1)->value;
        list->subtracted[list->count++] = term->op == MIR_TERM_SUBTRACT;
        const mir_blasted *rest = argument(blaster, term, 0);
        term = rest->term;
        descends = (term->op == MIR_TERM_ADD || term->op == MIR_TERM_SUBTRACT) && !rest->is_cut &&
                   list->count + 1 < MAX_ADDENDS;
        list->values[list->count] = rest->value;
        list->subtracted[list->count] = false;
    }
    list->count++;
}

static bool is_one_bit(mir_wires a)
{
    for (unsigned i = 1; i < a.width; i++)
        if (a.bits[i] != MIR_WIRE_FALSE)
            return false;
    return a.bits[0] > MIR_WIRE_TRUE;
}

/* An addend of 0 or 1 becomes the carry into an adder, as it is in a double-word sum. No bits if
   there is no such addend. */
static mir_wires sum_with_carry(mir_blaster *blaster, const mir_term *term)
{
    mir_word_circuit *words = &blaster->words;
    addends list;
    list.count = 0;
    list_addends(blaster, term, &list);
    unsigned single = 0;
    while (single < list.count && !is_one_bit(list.values[single]))
        single++;
    if (single == list.count || list.count < 3)
        return (mir_wires){0, NULL};
    mir_wire pending = list.values[single].bits[0];
    bool borrows = list.subtracted[single];
    mir_wires total = {0, NULL};
    for (unsigned i = list.count; i-- > 0;) {
        if (i == single)
            continue;
        bool subtracts = list.subtracted[i];
        mir_wires addend = subtracts ? mir_inverted_wires(words, list.values[i]) : list.values[i];
        if (!total.width && !subtracts) {
            total = addend;
            continue;
        }
        if (!total.width)
            total = mir_constant_wires(words, term->width, 0);
        bool takes = subtracts == borrows;
        total = mir_add_wires(words, total, addend, (takes ? pending : MIR_WIRE_FALSE) ^ subtracts);
        pending = takes ? MIR_WIRE_FALSE : pending;
    }
    return mir_add_wires(words, total, one_wire(blaster, borrows, term->width), pending ^ borrows);
}

static mir_wires blast_sum(mir_blaster *blaster, const mir_term *term, mir_wires a, mir_wires b)
{
    mir_wires sum = sum_with_carry(blaster, term);
    if (sum.width)
        return sum;
    bool subtracts = term->op == MIR_TERM_SUBTRACT;
    return mir_add_wires(&blaster->words, a, subtracts ? mir_inverted_wires(&blaster->words, b) : b,
                         subtracts);
}

static mir_wires blast_product(mir_blaster *blaster, mir_blasted *blasted, mir_wires a, mir_wires b)
{
    mir_word_circuit *words = &blaster->words;
    unsigned width = a.width;
    if (blasted->term->op == MIR_TERM_MULTIPLY_HIGH) {
        a = mir_extended_wires(words, a, 2 * width, MIR_WIRE_FALSE);
        b = mir_extended_wires(words, b, 2 * width, MIR_WIRE_FALSE);
    }
    if (mir_product_cost(a, b) > blaster->adder_limit)
        return apply_unknown(blaster, blasted);
    return mir_some_wires(mir_multiply_wires(words, a, b), a.width - width, width);
}

static mir_wires blast_quotient(mir_blaster *blaster, mir_blasted *blasted, mir_wires a,
                                mir_wires b)
{
    unsigned divisor_width = b.width;
    while (divisor_width && b.bits[divisor_width - 1] == MIR_WIRE_FALSE)
        divisor_width--;
    if (a.width * (divisor_width + 1) > blaster->adder_limit)
        return apply_unknown(blaster, blasted);
    return mir_divide_wires(&blaster->words, a, b, blasted->term->op == MIR_TERM_DIVIDE);
}

/* Comparisons. */

static mir_wire blast_differs(mir_blaster *blaster, const mir_blasted *old, const mir_blasted *new)
{
    if (!old->undefined.width && !new->undefined.width)
        return mir_wires_equal(&blaster->words, old->value, new->value) ^ 1;
    mir_wires wrong = bitwise(blaster, mir_or, bitwise(blaster, mir_xor, old->value, new->value),
                              undefined_wires(blaster, new));
    mir_wires defined = mir_inverted_wires(&blaster->words, undefined_wires(blaster, old));
    return mir_any_wire(&blaster->words, bitwise(blaster, mir_and, wrong, defined));
}

static mir_wires blast_float_test(mir_blaster *blaster, const mir_term *term, mir_wires a,
                                  mir_wires b)
{
    mir_float_code code = mir_float_code_of(term);
    mir_wire outcomes[4];
    mir_compare_float_wires(&blaster->words, a, b, code.no_nans, outcomes);
    mir_wire holds = MIR_WIRE_FALSE;
    for (unsigned i = 0; i < 4; i++)
        if (code.outcomes >> i & 1)
            holds = mir_or(&blaster->words.circuit, holds, outcomes[i]);
    return one_wire(blaster, holds, 1);
}

static mir_wires blast_flags(mir_blaster *blaster, mir_blasted *blasted, mir_wires a, mir_wires b)
{
    mir_word_circuit *words = &blaster->words;
    mir_wires flags = apply_unknown(blaster, blasted);
    flags = mir_extended_wires(words, flags, flags.width, MIR_WIRE_FALSE);
    blasted->is_unknown = false;
    mir_wire outcomes[4] = {0};
    bool is_integer = blasted->term->op == MIR_TERM_FLAGS;
    if (!is_integer)
        mir_compare_float_wires(words, a, b, false, outcomes);
    flags.bits[MIR_FLAG_UNORDERED] = outcomes[3];
    flags.bits[MIR_FLAG_EQUAL] = is_integer ? mir_wires_equal(words, a, b) : outcomes[1];
    flags.bits[MIR_FLAG_LESS] = is_integer ? mir_wires_less(words, a, b) : outcomes[0];
    flags.bits[MIR_FLAG_BELOW] = is_integer ? mir_wires_below(words, a, b) : outcomes[0];
    return flags;
}

/* Terms. */

static bool only_moves_bits(const mir_term *term)
{
    return (term->op >= MIR_TERM_EXTRACT && term->op <= MIR_TERM_SIGN_EXTEND) ||
           term->op == MIR_TERM_BYTE_SWAP || term->op == MIR_TERM_PAIR;
}

/* For such an operation, on the wires of the values or of the undefined bits. */
static mir_wires move_bits(mir_blaster *blaster, const mir_term *term, mir_wires a, mir_wires b)
{
    if (term->op == MIR_TERM_EXTRACT)
        return mir_some_wires(a, (unsigned)term->number, term->width);
    if (term->op == MIR_TERM_SIGN_EXTEND)
        return mir_extended_wires(&blaster->words, a, term->width, mir_top_wire(a));
    if (term->op != MIR_TERM_BYTE_SWAP)
        return mir_joined_wires(&blaster->words, a, b);
    mir_wires swapped = one_wire(blaster, MIR_WIRE_FALSE, a.width);
    for (unsigned i = 0; i < a.width; i++)
        swapped.bits[i] = a.bits[a.width - 8 - i / 8 * 8 + i % 8];
    return swapped;
}

static mir_wires blast_value(mir_blaster *blaster, mir_blasted *blasted, const mir_wires *args)
{
    mir_word_circuit *words = &blaster->words;
    const mir_term *term = blasted->term;
    mir_wires a = args[0];
    mir_wires b = args[1];
    switch (term->op) {
    case MIR_TERM_SELECT:
        return mir_chosen_wires(words, a.bits[0], b, args[2]);
    case MIR_TERM_EITHER:
        require_implication(blaster, a.bits[0], b, args[2]);
        return b;
    case MIR_TERM_ADD:
    case MIR_TERM_SUBTRACT:
        return blast_sum(blaster, term, a, b);
    case MIR_TERM_MULTIPLY:
    case MIR_TERM_MULTIPLY_HIGH:
        return blast_product(blaster, blasted, a, b);
    case MIR_TERM_DIVIDE:
    case MIR_TERM_DIVIDE_UNSIGNED:
        return blast_quotient(blaster, blasted, a, b);
    case MIR_TERM_AND:
        return bitwise(blaster, mir_and, a, b);
    case MIR_TERM_OR:
        return bitwise(blaster, mir_or, a, b);
    case MIR_TERM_XOR:
        return bitwise(blaster, mir_xor, a, b);
    case MIR_TERM_EQUAL:
        return one_wire(blaster, mir_wires_equal(words, a, b), 1);
    case MIR_TERM_LESS:
        return one_wire(blaster, mir_wires_less(words, a, b), 1);
    case MIR_TERM_BELOW:
        return one_wire(blaster, mir_wires_below(words, a, b), 1);
    case MIR_TERM_SHIFT_LEFT:
    case MIR_TERM_SHIFT_RIGHT:
    case MIR_TERM_SHIFT_RIGHT_SIGNED:
    case MIR_TERM_ROTATE_LEFT:
        return mir_shift_wires(words, term->op, a, b);
    case MIR_TERM_COUNT_ONES:
    case MIR_TERM_LEADING_ZEROS:
    case MIR_TERM_TRAILING_ZEROS:
        return mir_count_wires(words, term->op, a);
    case MIR_TERM_DIFFERS:
        return one_wire(
            blaster, blast_differs(blaster, argument(blaster, term, 0), argument(blaster, term, 1)),
            1);
    case MIR_TERM_FLOAT_TEST:
        return blast_float_test(blaster, term, a, b);
    case MIR_TERM_FLAGS:
    case MIR_TERM_FLOAT_FLAGS:
        return blast_flags(blaster, blasted, a, b);
    default:
        return only_moves_bits(term) ? move_bits(blaster, term, a, b)
                                     : apply_unknown(blaster, blasted);
    }
}

/* An undefined bit passes an AND unless the other bit is a defined 0, and an OR unless it is a 1.
 */
static mir_wires undefined_in_logic(mir_blaster *blaster, const mir_term *term,
                                    const mir_wires *values, const mir_wires *undefined)
{
    mir_wires result = bitwise(blaster, mir_or, undefined[0], undefined[1]);
    for (unsigned i = 0; i < 2 && term->op != MIR_TERM_XOR; i++) {
        mir_wires passes =
            term->op == MIR_TERM_AND ? values[i] : mir_inverted_wires(&blaster->words, values[i]);
        result = bitwise(blaster, mir_and, result, bitwise(blaster, mir_or, passes, undefined[i]));
    }
    return result;
}

static mir_wires blast_undefined(mir_blaster *blaster, const mir_term *term,
                                 const mir_wires *values)
{
    mir_word_circuit *words = &blaster->words;
    mir_wires args[MIR_MAX_TERM_ARGUMENTS] = {{0}};
    for (unsigned i = is_bytewise(term); i < term->count; i++)
        args[i] = undefined_wires(blaster, argument(blaster, term, i));
    mir_wires result;
    mir_wire all = MIR_WIRE_FALSE;
    switch (term->op) {
    case MIR_TERM_ADD:
    case MIR_TERM_SUBTRACT:
    case MIR_TERM_MULTIPLY:
        result = bitwise(blaster, mir_or, args[0], args[1]);
        for (unsigned i = 1; i < result.width; i++)
            result.bits[i] = mir_or(&words->circuit, result.bits[i - 1], result.bits[i]);
        return result;
    case MIR_TERM_AND:
    case MIR_TERM_OR:
    case MIR_TERM_XOR:
        return undefined_in_logic(blaster, term, values, args);
    case MIR_TERM_EITHER:
        return args[1];
    case MIR_TERM_SELECT:
        result = mir_chosen_wires(words, values[0].bits[0], args[1], args[2]);
        all = args[0].bits[0];
        break;
    case MIR_TERM_SHIFT_LEFT:
    case MIR_TERM_SHIFT_RIGHT:
    case MIR_TERM_SHIFT_RIGHT_SIGNED:
    case MIR_TERM_ROTATE_LEFT:
        result = mir_shift_wires(words, term->op, args[0], values[1]);
        args[1].width = mir_counted_bits(term);
        all = mir_any_wire(words, args[1]);
        break;
    default:
        if (only_moves_bits(term))
            return move_bits(blaster, term, args[0], args[1]);
        result = one_wire(blaster, MIR_WIRE_FALSE, term->width);
        for (unsigned i = 0; i < term->count; i++)
            all = mir_or(&words->circuit, all, mir_any_wire(words, args[i]));
        break;
    }
    return bitwise(blaster, mir_or, result, one_wire(blaster, all, term->width));
}

static void blast_leaf(mir_blaster *blaster, mir_blasted *blasted)
{
    const mir_term *term = blasted->term;
    if (term->op <= MIR_TERM_UNDEFINED) {
        blasted->value = mir_constant_wires(&blaster->words, term->width, term->number);
        if (term->may_be_undefined)
            blasted->undefined = one_wire(blaster, MIR_WIRE_TRUE, term->width);
        return;
    }
    uint64_t zeros = mir_known_zeros(term);
    blasted->is_unknown = true;
    blasted->value = is_bytewise(term)
                         ? blast_load(blaster, blasted)
                         : fresh_wires(blaster, term->width, blasted->preferred, zeros);
    if (term->may_be_undefined)
        blasted->undefined = fresh_wires(blaster, term->width, term->sample.undefined, zeros);
    if (term->placed)
        *MIR_PUSH(blaster->words.circuit.arena, &blaster->placed) = blasted;
}

void mir_blast(mir_blaster *blaster, mir_blasted *blasted)
{
    const mir_term *term = blasted->term;
    mir_map_at(blaster->words.circuit.arena, &blaster->terms, term->id)->constant = blasted;
    if (blasted->is_cut || term->op <= MIR_TERM_VARIABLE) {
        blast_leaf(blaster, blasted);
        return;
    }
    /* A memory, or an argument that the term lacks, has no wires. */
    mir_wire none = MIR_WIRE_FALSE;
    mir_wires args[MIR_MAX_TERM_ARGUMENTS];
    for (unsigned i = 0; i < MIR_MAX_TERM_ARGUMENTS; i++)
        args[i] = i >= is_bytewise(term) && i < term->count ? argument(blaster, term, i)->value
                                                            : (mir_wires){0, &none};
    blasted->value =
        is_bytewise(term) ? blast_load(blaster, blasted) : blast_value(blaster, blasted, args);
    if (term->may_be_undefined)
        blasted->undefined = blast_undefined(blaster, term, args);
}
