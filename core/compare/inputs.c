/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/inputs.h"

enum { LONGEST_LISTED = 256 };

typedef struct mir_register_input {
    uint32_t calls, number;
    mir_value value;
} register_input;

/* The state of memory under the accesses from `first` on. */
typedef struct mir_memory_input {
    uint32_t calls, first;
    const mir_term *state;
} memory_input;

static void record_memory(mir_input_record *record, mir_walk *walk)
{
    const mir_chain *chain = walk->states[MIR_OLD].memory.chain;
    if (!chain->earlier)
        *MIR_PUSH(walk->arena, &record->memories) = (memory_input){
            walk->environment.calls, walk->environment.log.references.count, chain->state};
}

static void record_register(mir_input_record *record, mir_walk *walk, int side, uint32_t number)
{
    mir_value value = mir_get_register(&walk->states[side], number);
    if (value.bits)
        *MIR_PUSH(walk->arena, &record->registers) =
            (register_input){walk->environment.calls, number, value};
}

void mir_record_entry(mir_input_record *record, mir_walk *walk)
{
    record->registers.count = record->memories.count = 0;
    for (uint32_t number = 0; number < mir_walk_machine(walk)->register_count; number++)
        record_register(record, walk, MIR_NEW, number);
    record_memory(record, walk);
}

void mir_record_call(mir_input_record *record, mir_walk *walk, const mir_insn *call)
{
    for (const mir_ref *ref = call->refs; ref < call->refs + call->ref_count; ref++)
        if ((ref->flags & (MIR_REF_DEF | MIR_REF_CLOBBER)) == MIR_REF_DEF)
            record_register(record, walk, MIR_OLD, ref->reg);
    record_memory(record, walk);
}

static void list_registers(const mir_input_record *record, mir_walk *walk, mir_witness *witness)
{
    for (unsigned i = 0; i < record->registers.count; i++) {
        const register_input *input = &record->registers.items[i];
        for (uint32_t w = 0; w < mir_word_count(input->value); w++) {
            const mir_term *word = mir_word(input->value, w);
            *MIR_PUSH(walk->arena, witness) =
                (mir_input){.kind = MIR_INPUT_REGISTER,
                            .calls = input->calls,
                            .number = input->number,
                            .offset = w * 8,
                            .size = word->width / 8,
                            .value = mir_value_in(walk->environment.path.model, word).value};
        }
    }
}

static void list_symbols(mir_walk *walk, mir_witness *witness)
{
    const mir_terms *terms = &walk->environment.terms;
    for (uint32_t i = 0; i < terms->capacity; i++) {
        const mir_term *term = terms->table[i];
        if (mir_is_symbol(term))
            *MIR_PUSH(walk->arena, witness) =
                (mir_input){.kind = MIR_INPUT_SYMBOL,
                            .size = term->width / 8,
                            .symbol = term->origin,
                            .value = mir_value_in(walk->environment.path.model, term).value};
    }
}

static void list_bytes(mir_walk *walk, const mir_logged_access *access, const memory_input *memory,
                       mir_witness *witness)
{
    const mir_environment *environment = &walk->environment;
    mir_model *model = environment->path.model;
    uint64_t address = mir_value_in(model, access->address).value;
    bool constant = mir_reads_constant(&environment->log, (mir_footprint){access->extent, access});
    const mir_term *state = constant ? environment->space.constant_memory : memory->state;
    for (uint64_t i = 0; i < access->extent.range.size && i < LONGEST_LISTED; i++) {
        mir_bits byte =
            access->is_volatile && !access->writes && access->value.bits
                ? mir_value_in(model, mir_bytes_of(&walk->environment.terms, access->value, i, 1))
                : mir_byte_in(model, state, (address + i) & mir_mask(access->address->width));
        *MIR_PUSH(walk->arena, witness) =
            (mir_input){.kind = MIR_INPUT_MEMORY,
                        .calls = constant ? 0 : memory->calls,
                        .size = 1,
                        .address = (address + i) & mir_mask(access->address->width),
                        .value = byte.value};
    }
}

mir_witness mir_list_inputs(const mir_input_record *record, mir_walk *walk)
{
    enum { MOST_INPUTS = 1 << 16 };
    const mir_log *log = &walk->environment.log;
    mir_witness witness = {0};
    list_registers(record, walk, &witness);
    list_symbols(walk, &witness);
    const memory_input *memory = record->memories.items;
    for (unsigned i = 0; i < log->references.count && witness.count < MOST_INPUTS; i++) {
        while (memory + 1 < record->memories.items + record->memories.count && memory[1].first <= i)
            memory++;
        if (!log->references.items[i]->twin)
            list_bytes(walk, log->references.items[i], memory, &witness);
    }
    return witness;
}
