/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The values of terms in a model, with real bytes for memory.

   Nothing here recurses. An attempt at a term notes the arguments that it needs and lacks, and is
   repeated once they have values. So an arm that is not chosen, and a stored value that nothing
   loads, are never evaluated. */
#include "core/decide/model.h"
#include "core/terms/ieee.h"

enum {
    CHECKPOINT_INTERVAL = 64, /* In stores. */
    GRANULE_BITS = 6,         /* The Bloom filter of stores tells apart blocks of this size. */
    /* A bit of a key. Variables have groups of their own, since so many addresses use them. */
    NOT_A_VARIABLE = MIR_INPUT_GROUPS / 2,
    LONGEST_DIGEST = 4096, /* Bytes beyond this do not count in the digest of a block. */
};

typedef struct attempt {
    mir_model *model;
    uint64_t groups;
    bool incomplete;
} attempt;

static const mir_cell *need_cell(attempt *work, const mir_term *term)
{
    const mir_cell *cell = mir_current_cell(work->model, term);
    if (cell) {
        work->groups |= cell->groups;
    } else {
        *MIR_PUSH(work->model->arena, &work->model->pending) = term;
        work->incomplete = true;
    }
    return cell;
}

static mir_bits need(attempt *work, const mir_term *term)
{
    if (mir_is_constant(term) || mir_is_store(term))
        return term->sample;
    const mir_cell *cell = need_cell(work, term);
    return cell ? cell->bits : (mir_bits){0, 0};
}

static uint64_t read_input(attempt *work, uint64_t key)
{
    work->groups |= mir_group_of(key);
    return mir_input_at(work->model, key).value;
}

/* Memory. */

typedef struct span {
    uint64_t address, size;
    uint64_t address_mask;
} span;

static uint64_t granules_of(span bytes)
{
    if (bytes.size > 1 << GRANULE_BITS)
        return UINT64_MAX;
    uint64_t last = (bytes.address + bytes.size - 1) & bytes.address_mask;
    return mir_group_of(mir_mix(0, bytes.address >> GRANULE_BITS)) |
           mir_group_of(mir_mix(0, last >> GRANULE_BITS));
}

static void index_store(attempt *work, const mir_term *store, mir_cell *cell)
{
    const mir_term *earlier = store->args[0];
    span bytes = {need(work, store->args[1]).value, mir_bytes_accessed(store),
                  mir_mask(store->args[1]->width)};
    const mir_cell *previous = mir_is_store(earlier) ? need_cell(work, earlier) : NULL;
    bool continues = previous && previous->distance < CHECKPOINT_INTERVAL;
    cell->checkpoint = continues ? previous->checkpoint : earlier;
    cell->written = granules_of(bytes) | (continues ? previous->written : 0);
    cell->distance = continues ? previous->distance + 1 : 1;
}

static mir_byte_source byte_of_input(uint64_t name, uint64_t offset)
{
    return (mir_byte_source){NULL, mir_mix(name, offset / 8) | NOT_A_VARIABLE,
                             (unsigned)(offset % 8 * 8)};
}

/* A source that stands for an undefined byte. */
static mir_byte_source undefined_byte(const attempt *work)
{
    return (mir_byte_source){mir_undefined(work->model->decider->terms, 8), 0, 0};
}

/* Fills in the sources of those bytes in `missing` that `store` writes, and gives the rest. */
static unsigned trace_store(attempt *work, const mir_term *store, span bytes, unsigned missing,
                            mir_byte_source *sources)
{
    uint64_t start = need(work, store->args[1]).value;
    uint64_t size = mir_bytes_accessed(store);
    for (unsigned rest = missing; rest; rest &= rest - 1) {
        unsigned i = (unsigned)__builtin_ctz(rest);
        uint64_t offset = (bytes.address + i - start) & mir_mask(store->args[1]->width);
        if (offset >= size)
            continue;
        missing &= ~(1U << i);
        if (store->op == MIR_TERM_STORE) {
            offset = work->model->decider->terms->big_endian ? size - 1 - offset : offset;
            sources[i] = (mir_byte_source){store->args[2], 0, (unsigned)offset * 8};
        } else {
            mir_bits seed = need(work, store->args[2]);
            sources[i] = seed.undefined ? undefined_byte(work) : byte_of_input(~seed.value, offset);
        }
    }
    return missing;
}

/* Like mir_trace_load, for up to eight bytes in order of address. */
static const mir_term *trace(attempt *work, const mir_term *memory, span bytes,
                             mir_byte_source *sources)
{
    unsigned missing = (1U << bytes.size) - 1;
    uint64_t granules = granules_of(bytes);
    unsigned steps = 0;
    for (; missing && (mir_is_store(memory) || memory->op == MIR_TERM_SELECT); steps++) {
        if (memory->op == MIR_TERM_SELECT) {
            const mir_cell *condition = need_cell(work, memory->args[0]);
            if (!condition)
                return NULL;
            memory = memory->args[condition->bits.value ? 1 : 2];
            continue;
        }
        const mir_cell *cell = need_cell(work, memory);
        if (!cell)
            return NULL;
        if (cell->written & granules)
            missing = trace_store(work, memory, bytes, missing, sources);
        memory = cell->written & granules ? memory->args[0] : cell->checkpoint;
    }
    work->model->decider->work += steps / 2;
    for (unsigned rest = missing; rest; rest &= rest - 1) {
        unsigned i = (unsigned)__builtin_ctz(rest);
        sources[i] =
            memory->op == MIR_TERM_UNDEFINED
                ? undefined_byte(work)
                : byte_of_input(memory->sample.value, (bytes.address + i) & bytes.address_mask);
    }
    return missing == (1U << bytes.size) - 1 ? memory : NULL;
}

/* The byte at the lowest address is the least significant. */
static mir_bits read_bytes(attempt *work, const mir_term *memory, span bytes)
{
    mir_byte_source sources[8] = {{0}};
    attempt tracing = {work->model, 0, false};
    trace(&tracing, memory, bytes, sources);
    work->groups |= tracing.groups;
    work->incomplete |= tracing.incomplete;
    mir_bits result = {0, 0};
    mir_bits whole = {0, 0};
    for (unsigned i = 0; i < bytes.size && !tracing.incomplete; i++) {
        const mir_byte_source *source = &sources[i];
        if (i == 0 || source->term != source[-1].term || source->key != source[-1].key)
            whole = source->term ? need(work, source->term)
                                 : (mir_bits){read_input(work, source->key), 0};
        result.value |= (whole.value >> source->shift & 0xff) << 8 * i;
        result.undefined |= (whole.undefined >> source->shift & 0xff) << 8 * i;
    }
    return result;
}

static span span_of_load(const mir_term *load, uint64_t address)
{
    return (span){address, (load->width + 7U) / 8, mir_mask(load->args[1]->width)};
}

static mir_bits load(attempt *work, const mir_term *term, uint64_t address)
{
    span bytes = span_of_load(term, address);
    mir_bits bits = read_bytes(work, term->args[0], bytes);
    if (!work->model->decider->terms->big_endian)
        return bits;
    return (mir_bits){mir_swap_bytes(bits.value, 8 * (unsigned)bytes.size),
                      mir_swap_bytes(bits.undefined, 8 * (unsigned)bytes.size)};
}

static mir_bits load_block(attempt *work, const mir_term *term, uint64_t address)
{
    uint64_t size = mir_bytes_accessed(term);
    mir_bits digest = {size, 0};
    size = size < LONGEST_DIGEST ? size : LONGEST_DIGEST;
    uint64_t mask = mir_mask(term->args[1]->width);
    for (uint64_t done = 0; done < size; done += 8) {
        span bytes = {(address + done) & mask, size - done < 8 ? size - done : 8, mask};
        mir_bits bits = read_bytes(work, term->args[0], bytes);
        digest.value = mir_mix(digest.value, bits.value);
        digest.undefined |= bits.undefined ? UINT64_MAX : 0;
        work->model->decider->work++;
    }
    return digest;
}

/* Other terms. */

static void gather(attempt *work, const mir_term *term, mir_operands *operands)
{
    for (unsigned i = 0; i < term->count; i++) {
        const mir_term *arg = term->args[i];
        operands->low[i] = need(work, arg->op == MIR_TERM_PAIR ? arg->args[0] : arg);
        if (arg->op == MIR_TERM_PAIR)
            operands->high[i] = need(work, arg->args[1]);
    }
}

static uint64_t input_key(const mir_term *term, const mir_operands *operands)
{
    uint64_t key = mir_function_name(term);
    for (unsigned i = 0; i < term->count; i++)
        key = mir_mix(key + operands->high[i].value, operands->low[i].value);
    return term->count ? key | NOT_A_VARIABLE : key & ~(uint64_t)NOT_A_VARIABLE;
}

static mir_bits compute(attempt *work, const mir_term *term)
{
    mir_model *model = work->model;
    if (term->op == MIR_TERM_VARIABLE && term->placed)
        return (mir_bits){mir_placement_of(model, term), 0};
    if (term->op == MIR_TERM_LOAD || term->op == MIR_TERM_LOAD_BLOCK) {
        mir_bits address = need(work, term->args[1]);
        if (work->incomplete || address.undefined)
            return (mir_bits){0, UINT64_MAX};
        return (term->op == MIR_TERM_LOAD ? load : load_block)(work, term, address.value);
    }
    if (term->op == MIR_TERM_SELECT) {
        mir_bits condition = need(work, term->args[0]);
        if (work->incomplete || condition.undefined)
            return (mir_bits){0, UINT64_MAX};
        return need(work, term->args[condition.value ? 1 : 2]);
    }
    mir_operands operands = {0};
    gather(work, term, &operands);
    if (work->incomplete)
        return (mir_bits){0, 0};
    mir_bits bits = mir_operate(term, &operands, model->seed, model->decider->terms->big_endian);
    if (mir_is_input(term))
        bits.value = read_input(work, input_key(term, &operands)) & ~mir_mask(term->aligned_bits);
    return bits;
}

/* False if it first needs the terms that it has added to `pending`. */
static bool try_term(mir_model *model, const mir_term *term)
{
    attempt work = {model, 0, false};
    mir_cell *cell = mir_cell_of(model, term);
    if (mir_is_store(term)) {
        index_store(&work, term, cell);
    } else {
        mir_bits bits = compute(&work, term);
        if (work.incomplete)
            return false;
        bits.value &= mir_mask(term->width);
        bits.undefined &= mir_mask(term->width);
        if (model->watching && cell->epoch && cell->bits.value != bits.value &&
            (term->op == MIR_TERM_LOAD || term->op == MIR_TERM_OPAQUE))
            *MIR_PUSH(model->arena, &model->displaced) = (mir_assignment){term, cell->bits.value};
        cell->bits = bits;
    }
    cell->groups = work.groups;
    cell->epoch = work.incomplete ? 0 : model->epoch;
    model->decider->work++;
    return !work.incomplete;
}

static void evaluate_pending(mir_model *model)
{
    while (model->pending.count) {
        const mir_term *term = model->pending.items[model->pending.count - 1];
        if (mir_current_cell(model, term) || try_term(model, term))
            model->pending.count--;
    }
}

mir_bits mir_value_in(mir_model *model, const mir_term *term)
{
    attempt work = {model, 0, false};
    mir_bits bits = need(&work, term);
    if (!work.incomplete)
        return bits;
    evaluate_pending(model);
    return mir_cell_of(model, term)->bits;
}

bool mir_is_adjustable(mir_model *model, const mir_term *term)
{
    if (mir_is_constant(term) || mir_is_store(term))
        return false;
    mir_value_in(model, term);
    return mir_cell_of(model, term)->groups != 0;
}

mir_operands mir_operands_in(mir_model *model, const mir_term *term)
{
    for (;; evaluate_pending(model)) {
        attempt work = {model, 0, false};
        mir_operands operands = {0};
        gather(&work, term, &operands);
        if (!work.incomplete)
            return operands;
    }
}

uint64_t mir_input_key(mir_model *model, const mir_term *term)
{
    mir_operands operands = mir_operands_in(model, term);
    return input_key(term, &operands);
}

const mir_term *mir_trace_load(mir_model *model, const mir_term *load, mir_byte_source *sources)
{
    span bytes = span_of_load(load, mir_value_in(model, load->args[1]).value);
    mir_byte_source by_address[8] = {{0}};
    const mir_term *untouched = NULL;
    for (bool complete = false; !complete; evaluate_pending(model)) {
        attempt work = {model, 0, false};
        untouched = trace(&work, load->args[0], bytes, by_address);
        complete = !work.incomplete;
    }
    for (unsigned i = 0; i < bytes.size; i++)
        sources[i] = by_address[model->decider->terms->big_endian ? bytes.size - 1 - i : i];
    return untouched;
}

mir_bits mir_byte_in(mir_model *model, const mir_term *memory, uint64_t address)
{
    for (;; evaluate_pending(model)) {
        attempt work = {model, 0, false};
        mir_bits byte = read_bytes(&work, memory, (span){address, 1, UINT64_MAX});
        if (!work.incomplete)
            return byte;
    }
}
