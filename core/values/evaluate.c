/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/values/evaluate.h"

#include "core/ir/meaning.h"
#include "core/values/compute.h"
#include "core/values/memory.h"
#include "core/values/operation.h"
#include "core/values/symbol.h"

static mir_value evaluate(mir_state *state, const mir_expr *expr, uint32_t bits);

static unsigned pointer_bits(const mir_state *state)
{
    unsigned size = state->function->machine->pointer_size;
    return size && size < 8 ? size * 8 : 64;
}

mir_value mir_evaluate(mir_state *state, const mir_expr *expr, uint32_t bits)
{
    mir_value value = evaluate(state, expr, bits);
    return value.bits == bits ? value : mir_slice(&state->world->terms, value, 0, bits);
}

/* An argument in its own mode, or in `bits` if it has none and is not an address. */
static mir_typed argument(mir_state *state, const mir_expr *expr, uint32_t bits)
{
    uint32_t own = mir_expr_bits(state, expr);
    if (!own && expr->code != MIR_CONST && expr->code != MIR_BITS && bits > pointer_bits(state) &&
        !(expr->has & MIR_HAS_REG))
        own = pointer_bits(state);
    return (mir_typed){mir_evaluate(state, expr, own ? own : bits), expr->mode};
}

/* The operands of a comparison, of which a constant takes the width of the other. */
static void compared_arguments(mir_state *state, const mir_expr *expr, mir_typed *args)
{
    uint32_t bits = mir_expr_bits(state, expr->args[expr->args[0]->mode->size ? 0 : 1]);
    for (unsigned i = 0; i < 2; i++)
        args[i] = argument(state, expr->args[i], bits ? bits : 64);
    if (expr->args[0]->code == MIR_COMPARE && args[0].mode->kind != MIR_MODE_CC) {
        static const mir_mode codes = {"CC", MIR_MODE_CC, 4, 32, NULL};
        args[0].mode = &codes;
    }
    /* A jump that tests the result of a comparison adds nothing to it. */
    if (state->journalling && args[0].mode->kind == MIR_MODE_INT && state->insn &&
        !(state->insn->kind == MIR_INSN_JUMP && state->compared.insn &&
          state->compared.insn->kind != MIR_INSN_JUMP &&
          mir_reads_result_of(state->insn, state->compared.insn)))
        state->compared = (mir_compared){state->insn, {args[0].value, args[1].value}};
}

const mir_term *mir_evaluate_condition(mir_state *state, const mir_expr *expr)
{
    mir_terms *terms = &state->world->terms;
    if (mir_is_comparison(expr)) {
        mir_typed args[2];
        compared_arguments(state, expr, args);
        return mir_holds(state, expr, args);
    }
    mir_value value = argument(state, expr, 64).value;
    return mir_not(terms,
                   mir_relate(terms, MIR_TERM_EQUAL, value, mir_integer(terms, value.bits, 0)));
}

/* The commonest expression of all has a short cut. */
static inline bool is_offset(const mir_expr *expr)
{
    return expr->code == MIR_PLUS && expr->args[1]->code == MIR_CONST &&
           expr->args[0]->code == MIR_REG && expr->mode == expr->args[0]->mode &&
           expr->mode->kind == MIR_MODE_INT && expr->mode->size - 1 < 8;
}

static const mir_term *offset_value(mir_state *state, const mir_expr *expr)
{
    return mir_offset(&state->world->terms, mir_read_reg(state, expr->args[0]).word,
                      expr->args[1]->number);
}

static const mir_term *word_of(mir_state *state, const mir_expr *expr)
{
    if (is_offset(expr))
        return offset_value(state, expr);
    return mir_word(argument(state, expr, pointer_bits(state)).value, 0);
}

static const mir_term *auto_modify(mir_state *state, const mir_expr *mem)
{
    const mir_expr *change = mem->args[0];
    if (change->args[0]->code != MIR_REG)
        mir_give_up(state->world, "the code is malformed");
    const mir_term *before = word_of(state, change->args[0]);
    const mir_term *after;
    if (change->count == 2)
        after = mir_evaluate(state, change->args[1], before->width).word;
    else if (change->code == MIR_PRE_INC || change->code == MIR_POST_INC)
        after = mir_offset(&state->world->terms, before, mem->mode->size);
    else
        after = mir_offset(&state->world->terms, before, -(int64_t)mem->mode->size);
    *MIR_PUSH(state->world->arena, &state->writes) = (mir_write){.insn = state->insn,
                                                                 .place = change->args[0],
                                                                 .guard = state->guard,
                                                                 .value = mir_scalar(after)};
    bool early = change->code == MIR_PRE_INC || change->code == MIR_PRE_DEC ||
                 change->code == MIR_PRE_MODIFY;
    return early ? after : before;
}

const mir_term *mir_evaluate_address(mir_state *state, const mir_expr *mem)
{
    mir_terms *terms = &state->world->terms;
    const mir_term *address =
        mir_is_auto_modify(mem->args[0]) ? auto_modify(state, mem) : word_of(state, mem->args[0]);
    if (address->width != pointer_bits(state))
        address = mir_resize(terms, address, pointer_bits(state), MIR_FILL_ZERO);
    if (!mem->access->space)
        return mir_equivalent(state->world, address);
    return mir_apply(terms, MIR_TERM_ADD, address,
                     mir_variable(terms, address->width, mem->access->space, MIR_SOURCE_NONE, 0));
}

static void load_constants(mir_state *state)
{
    mir_world *world = state->world;
    world->constants_loaded = true;
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        const mir_function *function = world->functions[side];
        for (uint32_t i = 0; i < function->datum_count; i++) {
            const mir_datum *datum = &function->data[i];
            uint32_t bits = mir_mode_bits(state, datum->mode);
            if (bits && !((datum->address->has | datum->value->has) & MIR_HAS_REG))
                mir_add_constant(world, word_of(state, datum->address),
                                 mir_evaluate(state, datum->value, bits));
        }
        mir_spend(world, function->datum_count / 4);
    }
}

/* The symbol whose slot in the global offset table is at `address`, or null. */
static const mir_term *symbol_in_slot(mir_state *state, const mir_term *address)
{
    for (unsigned i = 0; address->op == MIR_TERM_ADD && address->invariant && i < 2; i++) {
        const mir_term *named = address->args[i];
        if (named->source == MIR_SOURCE_SYMBOL && !mir_is_constant(address->args[!i]) &&
            mir_samples_match(address->args[!i],
                              word_of(state, mir_offset_table(state->world->pool, &mir_void_mode))))
            return named;
    }
    return NULL;
}

static mir_value load(mir_state *state, const mir_expr *mem)
{
    const mir_term *address = mir_evaluate_address(state, mem);
    const mir_term *named = symbol_in_slot(state, address);
    if (named && named->width == mir_expr_bits(state, mem))
        return mir_scalar(named);
    if (!state->world->constants_loaded && address->root &&
        address->root->source == MIR_SOURCE_SYMBOL)
        load_constants(state);
    uint32_t bits = mir_expr_bits(state, mem);
    if (bits)
        return mir_read_memory(state, mem, address, bits);
    mir_log_touch(state, (mir_touch){.insn = state->insn, .mem = mem, .address = address});
    return mir_scalar(address);
}

/* The part of an address that HIGH gives. Neighbouring addresses share it, as LO_SUM expects. */
static const mir_term *high_part(mir_terms *terms, const mir_term *address)
{
    if (mir_is_constant(address))
        return mir_apply(terms, MIR_TERM_AND, address,
                         mir_constant(terms, address->width, ~(uint64_t)0xffff));
    mir_term draft = {.op = MIR_TERM_OPAQUE,
                      .width = address->width,
                      .count = 1,
                      .number = MIR_HIGH,
                      .args = {mir_base_of(address)}};
    return mir_intern_term(terms, &draft);
}

static mir_value low_sum(mir_state *state, const mir_expr *expr, unsigned width)
{
    mir_terms *terms = &state->world->terms;
    const mir_term *start = mir_evaluate(state, expr->args[0], width).word;
    const mir_term *address = mir_evaluate(state, expr->args[1], width).word;
    const mir_term *high = high_part(terms, address);
    return mir_scalar(
        mir_apply(terms, MIR_TERM_ADD, address, mir_apply(terms, MIR_TERM_SUBTRACT, start, high)));
}

static mir_value joined(mir_state *state, const mir_expr *expr, uint32_t bits, bool reversed)
{
    uint32_t share = expr->code == MIR_BITS ? 64 : bits / expr->count;
    mir_builder builder;
    builder.bits = 0;
    for (unsigned i = 0; i < expr->count && builder.bits < bits; i++) {
        mir_value part =
            argument(state, expr->args[reversed ? expr->count - 1 - i : i], share).value;
        uint32_t room = bits - builder.bits;
        mir_append_value(&state->world->terms, &builder,
                         part.bits > room ? mir_slice(&state->world->terms, part, 0, room) : part);
    }
    return mir_built(&state->world->terms, &builder);
}

static mir_value opaque(mir_state *state, const mir_expr *expr, uint32_t bits)
{
    mir_world *world = state->world;
    mir_typed few[4];
    mir_typed *args = expr->count <= 4 ? few : MIR_NEW_RAW(world->arena, mir_typed, expr->count);
    /* A jump's labels may be redirected. It is where they lead that is compared. */
    bool jumps = state->insn && state->insn->kind == MIR_INSN_JUMP;
    for (unsigned i = 0; i < expr->count; i++)
        args[i] = jumps && expr->args[i]->code == MIR_LABEL
                      ? (mir_typed){mir_integer(&world->terms, 64, 0), &mir_void_mode}
                      : argument(state, expr->args[i], 64);
    uint64_t name = mir_mix(mir_signature(expr), (uint64_t)expr->number);
    if (expr->code != MIR_UNSPEC_VOLATILE && expr->code != MIR_ASM_VOLATILE)
        return mir_opaque(state, expr, name, bits, args, expr->count);
    for (unsigned i = 0; i < expr->count; i++)
        *MIR_PUSH(world->arena, &state->inputs) = args[i].value;
    return mir_opaque(state, expr, mir_mix(name, world->moment), bits, NULL, 0);
}

static mir_value call_result(mir_state *state, uint32_t bits)
{
    mir_terms *terms = &state->world->terms;
    uint64_t name = mir_mix(state->world->moment, state->inputs.count);
    *MIR_PUSH(state->world->arena, &state->inputs) = (mir_value){0};
    mir_builder builder;
    for (builder.bits = 0; builder.bits < bits;) {
        unsigned width = bits - builder.bits < 64 ? bits - builder.bits : 64;
        mir_append_term(terms, &builder,
                        mir_variable(terms, width, name + builder.bits, MIR_SOURCE_RESULT,
                                     state->insn ? state->insn->uid : 0));
    }
    return mir_built(terms, &builder);
}

/* A field in memory may reach past the byte that it names. */
const mir_expr *mir_field_holder(mir_state *state, const mir_expr *field)
{
    const mir_machine *machine = state->function->machine;
    const mir_expr *holder = field->args[0];
    if (holder->code != MIR_MEM || (holder->has & MIR_HAS_AUTO_MODIFY) ||
        field->args[1]->code != MIR_CONST || field->args[2]->code != MIR_CONST ||
        machine->bits_big_endian != machine->big_endian)
        return holder;
    uint64_t size = ((uint64_t)field->args[1]->number + (uint64_t)field->args[2]->number + 7) / 8;
    if (size <= holder->mode->size || size > 8)
        return holder;
    return mir_resized_mem(state->world->pool, holder, (int64_t)size);
}

static mir_value bit_field(mir_state *state, const mir_expr *expr, uint32_t bits)
{
    mir_terms *terms = &state->world->terms;
    const mir_expr *count = expr->args[1];
    const mir_expr *holder = mir_field_holder(state, expr);
    uint32_t whole_bits = mir_expr_bits(state, holder);
    if (!whole_bits)
        whole_bits = bits;
    if (count->code != MIR_CONST || count->number <= 0 || count->number > whole_bits)
        return opaque(state, expr, bits);
    mir_value whole = mir_evaluate(state, holder, whole_bits);
    const mir_term *low = word_of(state, expr->args[2]);
    if (state->function->machine->bits_big_endian)
        low = mir_apply(terms, MIR_TERM_SUBTRACT,
                        mir_constant(terms, low->width, whole_bits - (uint64_t)count->number), low);
    mir_value field;
    if (mir_is_constant(low) && low->number < whole_bits)
        field = mir_slice(terms, whole, (uint32_t)low->number, (uint32_t)count->number);
    else
        field =
            mir_slice(terms, mir_arithmetic(terms, MIR_TERM_SHIFT_RIGHT, whole, mir_scalar(low)), 0,
                      (uint32_t)count->number);
    return mir_extend(terms, field, bits,
                      expr->code == MIR_SIGN_EXTRACT ? MIR_FILL_SIGN : MIR_FILL_ZERO);
}

/* Vectors are taken element by element. */

static const mir_mode *element_mode(const mir_mode *mode)
{
    return mode->kind == MIR_MODE_VECTOR ? mode->element : mode;
}

/* 0 if the elements are not whole bytes. */
static uint32_t element_count(const mir_mode *mode)
{
    const mir_mode *element = element_mode(mode);
    if (!element || element->precision < 8 || element->size == 0 || mode->size % element->size)
        return 0;
    return mode->size / element->size;
}

/* Where an element lies among the others, or the reverse. */
static uint32_t element_position(const mir_state *state, uint32_t index, uint32_t count)
{
    return state->function->machine->big_endian ? count - 1 - index : index;
}

static mir_typed element_at(mir_state *state, mir_typed vector, uint32_t position)
{
    if (vector.mode->kind != MIR_MODE_VECTOR)
        return vector;
    const mir_mode *mode = vector.mode->element;
    uint32_t bits = mode->size * 8;
    return (mir_typed){mir_slice(&state->world->terms, vector.value, position * bits, bits), mode};
}

/* Whether the arguments have the shape that the result's `count` elements call for. */
static bool is_regular(const mir_expr *expr, uint32_t count)
{
    if (count == 0 || expr->count > 3)
        return false;
    const mir_expr *first = expr->args[0];
    if (expr->code == MIR_VEC_SELECT) {
        const mir_expr *selector = expr->args[1];
        if (selector->code != MIR_PARALLEL || selector->count != count ||
            first->mode->kind != MIR_MODE_VECTOR)
            return false;
        for (unsigned i = 0; i < count; i++)
            if (selector->args[i]->code != MIR_CONST ||
                (uint64_t)selector->args[i]->number >= element_count(first->mode))
                return false;
        return true;
    }
    if (expr->code == MIR_VEC_DUPLICATE)
        return first->mode->kind != MIR_MODE_VECTOR || element_count(first->mode);
    for (unsigned i = 0; i < expr->count; i++)
        if (expr->args[i]->mode->kind == MIR_MODE_VECTOR &&
            element_count(expr->args[i]->mode) != count)
            return false;
    return expr->code != MIR_VEC_MERGE ||
           (count <= 64 && expr->args[2]->mode->kind != MIR_MODE_VECTOR);
}

static mir_value vector_element(mir_state *state, const mir_expr *expr, const mir_typed *args,
                                uint32_t position, uint32_t count)
{
    mir_terms *terms = &state->world->terms;
    uint32_t index = element_position(state, position, count);
    uint32_t available = element_count(args[0].mode);
    if (expr->code == MIR_VEC_SELECT) {
        uint32_t chosen = (uint32_t)expr->args[1]->args[index]->number;
        return element_at(state, args[0], element_position(state, chosen, available)).value;
    }
    if (expr->code == MIR_VEC_DUPLICATE)
        return element_at(state, args[0], available ? position % available : 0).value;
    mir_typed parts[3] = {args[0], args[0], args[0]};
    for (unsigned i = 0; i < expr->count; i++)
        parts[i] = element_at(state, args[i], position);
    if (expr->code == MIR_VEC_MERGE)
        return mir_choose(terms, mir_piece(terms, parts[2].value, index, 1), parts[0].value,
                          parts[1].value);
    return mir_compute(state, expr, element_mode(expr->mode), parts);
}

static mir_value vector_operation(mir_state *state, const mir_expr *expr, uint32_t bits)
{
    mir_terms *terms = &state->world->terms;
    uint32_t count = element_count(expr->mode);
    if (!is_regular(expr, count))
        return opaque(state, expr, bits);
    uint32_t element_bits = bits / count;
    mir_typed args[3] = {
        {.mode = &mir_void_mode}, {.mode = &mir_void_mode}, {.mode = &mir_void_mode}};
    for (unsigned i = 0; i < (expr->code == MIR_VEC_SELECT ? 1U : expr->count); i++)
        args[i] = argument(state, expr->args[i], i == 2 ? 64 : element_bits);
    mir_builder builder;
    builder.bits = 0;
    mir_spend(state->world, count / 4);
    for (uint32_t position = 0; position < count; position++)
        mir_append_value(
            terms, &builder,
            mir_slice(terms, vector_element(state, expr, args, position, count), 0, element_bits));
    return mir_built(terms, &builder);
}

static mir_value choice(mir_state *state, const mir_expr *expr, uint32_t bits)
{
    const mir_expr *test = expr->args[0];
    if (test->mode->kind == MIR_MODE_VECTOR ||
        (mir_is_comparison(test) && test->args[0]->mode->kind == MIR_MODE_VECTOR))
        return opaque(state, expr, bits);
    const mir_term *condition = mir_evaluate_condition(state, test);
    mir_value if_true = mir_evaluate(state, expr->args[1], bits);
    mir_value if_false = mir_evaluate(state, expr->args[2], bits);
    mir_truth truth = mir_truth_of(state->world, condition);
    if (truth != MIR_OPEN)
        return truth == MIR_TRUE ? if_true : if_false;
    return mir_choose(&state->world->terms, condition, if_true, if_false);
}

/* Whether it is `a << n | b >> (bits - n)`, or the reverse. */
static bool is_funnel_shift(const mir_expr *expr, uint32_t bits)
{
    const mir_expr *kept = expr->args[0];
    const mir_expr *fed = expr->args[1];
    if (kept->code == MIR_ASHIFT ? fed->code != MIR_LSHIFTRT
                                 : kept->code != MIR_LSHIFTRT || fed->code != MIR_ASHIFT)
        return false;
    const mir_expr *rest = fed->args[1];
    return bits <= 64 && rest->code == MIR_MINUS && rest->args[1] == kept->args[1] &&
           rest->args[0]->code == MIR_CONST && rest->args[0]->number == bits;
}

/* A shift by 0 feeds nothing in, though the pattern spells that as a shift by the whole width. */
static mir_value funnel_shift(mir_state *state, const mir_expr *expr, uint32_t bits)
{
    mir_terms *terms = &state->world->terms;
    const mir_expr *fed = expr->args[1];
    mir_op op = fed->code == MIR_ASHIFT ? MIR_TERM_SHIFT_LEFT : MIR_TERM_SHIFT_RIGHT;
    const mir_term *rest = mir_offset(terms, word_of(state, fed->args[1]), -1);
    const mir_term *part = mir_evaluate(state, fed->args[0], bits).word;
    part = mir_apply(terms, op, mir_apply(terms, op, part, mir_constant(terms, 8, 1)), rest);
    return mir_scalar(
        mir_apply(terms, MIR_TERM_OR, mir_evaluate(state, expr->args[0], bits).word, part));
}

/* A register stack has one format. Its pass swaps operands and leaves their modes behind. */
static bool extends_stacked(const mir_state *state, const mir_expr *expr)
{
    const mir_expr *reg = expr->args[0];
    if (reg->code != MIR_REG || reg->span != 1 ||
        !(state->function->properties & MIR_REGISTER_STACKED))
        return false;
    uint32_t held = state->registers[reg->number].bits;
    return (state->function->machine->registers[reg->number].flags & MIR_REGISTER_STACK) &&
           held <= 80 && mir_is_float_format(held);
}

static mir_value operation(mir_state *state, const mir_expr *expr, uint32_t bits)
{
    mir_code code = expr->code;
    if (code == MIR_FLOAT_EXTEND && mir_is_float_format(bits) && extends_stacked(state, expr))
        return mir_convert_float(&state->world->terms,
                                 mir_get_register(state, (uint32_t)expr->args[0]->number), bits);
    if (code == MIR_IOR && expr->mode->kind == MIR_MODE_INT && is_funnel_shift(expr, bits))
        return funnel_shift(state, expr, bits);
    bool bitwise = code == MIR_NOT || (code >= MIR_AND && code <= MIR_XOR);
    if ((expr->mode->kind == MIR_MODE_VECTOR && !bitwise) || code >= MIR_VEC_SELECT)
        return vector_operation(state, expr, bits);
    mir_typed args[3];
    if (code == MIR_COMPARE || mir_is_comparison(expr))
        compared_arguments(state, expr, args);
    else
        for (unsigned i = 0; i < expr->count; i++)
            args[i] = argument(state, expr->args[i], bits);
    return mir_compute(state, expr, expr->mode, args);
}

static const mir_expr *unspec_meaning(mir_state *state, const mir_expr *unspec)
{
    const mir_meaning_hooks *hooks = state->function->target->meaning;
    if (!hooks || !hooks->unspec)
        return NULL;
    mir_world *world = state->world;
    const mir_expr *known = mir_map_get(&world->meanings, (uintptr_t)unspec).constant;
    if (!known) {
        known = hooks->unspec(world->pool, state->function, unspec);
        if (!known)
            known = unspec;
        mir_map_at(world->arena, &world->meanings, (uintptr_t)unspec)->constant = known;
    }
    return known == unspec ? NULL : known;
}

const mir_expr *mir_insn_meaning(mir_state *state, const mir_insn *insn)
{
    const mir_meaning_hooks *hooks = state->function->target->meaning;
    return hooks && hooks->insn ? hooks->insn(state->world->pool, state->function, insn) : NULL;
}

/* The result may have other than `bits` bits, which only say what a modeless expression has. */
static mir_value evaluate(mir_state *state, const mir_expr *expr, uint32_t bits)
{
    mir_terms *terms = &state->world->terms;
    if (expr->code == MIR_REG)
        return mir_read_reg(state, expr);
    if (is_offset(expr))
        return mir_scalar(offset_value(state, expr));
    if (expr->code == MIR_CONST)
        return mir_integer(terms, bits, expr->number);
    if (expr->mode->size)
        bits = mir_mode_bits(state, expr->mode);
    switch (expr->code) {
    case MIR_MEM:
        return load(state, expr);
    case MIR_SYMBOL:
    case MIR_LABEL:
        return mir_scalar(mir_symbol_term(state->world, expr, pointer_bits(state)));
    case MIR_SCRATCH:
        return expr->mode->size ? (mir_value){0} : mir_integer(terms, bits, 0);
    case MIR_SUBREG:
        return mir_slice(terms, argument(state, expr->args[0], bits).value,
                         (uint32_t)(expr->number & 0xffff) * 8, bits);
    case MIR_STRICT_LOW_PART:
        return evaluate(state, expr->args[0], bits);
    case MIR_ZERO_EXTRACT:
    case MIR_SIGN_EXTRACT:
        return bit_field(state, expr, bits);
    case MIR_CALL:
        return call_result(state, bits);
    case MIR_IF_THEN_ELSE:
        return choice(state, expr, bits);
    case MIR_HIGH:
        return mir_scalar(high_part(terms, word_of(state, expr->args[0])));
    case MIR_LO_SUM:
        return bits <= 64 ? low_sum(state, expr, bits) : opaque(state, expr, bits);
    case MIR_BITS:
    case MIR_MERGE:
    case MIR_VECTOR:
    case MIR_VEC_CONCAT:
        if (expr->count == 0 || (expr->code != MIR_BITS && bits % expr->count))
            return opaque(state, expr, bits);
        return joined(state, expr, bits,
                      state->function->machine->big_endian &&
                          (expr->code == MIR_VECTOR || expr->code == MIR_VEC_CONCAT));
    case MIR_UNSPEC: {
        const mir_expr *meaning = unspec_meaning(state, expr);
        return meaning ? evaluate(state, meaning, bits) : opaque(state, expr, bits);
    }
    case MIR_OPAQUE:
        /* Saturating arithmetic works on each element alone. */
        if (expr->count && expr->count <= 2 &&
            (strncmp(expr->name, "ss_", 3) == 0 || strncmp(expr->name, "us_", 3) == 0))
            return vector_operation(state, expr, bits);
        return opaque(state, expr, bits);
    default:
        if (expr->code < MIR_PLUS || expr->code >= MIR_PARALLEL)
            return opaque(state, expr, bits);
        return operation(state, expr, bits);
    }
}
