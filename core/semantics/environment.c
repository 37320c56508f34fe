/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/semantics/environment.h"

void mir_open_environment(mir_environment *environment, mir_arena *arena, mir_pool *pool,
                          const mir_function *old, const mir_function *new, jmp_buf *escape)
{
    environment->arena = environment->terms.arena = arena;
    environment->pool = pool;
    environment->renames_registers = new->properties & ~old->properties &MIR_NO_VREGS;
    environment->terms.big_endian = old->machine->big_endian;
    environment->budget.escape = escape;
    environment->path.decider.terms = &environment->terms;
    environment->path.budget = &environment->budget;
    mir_open_space(&environment->space, &environment->path, old, new);
    environment->log.space = &environment->space;
}

mir_checkpoint mir_checkpoint_here(mir_environment *environment)
{
    environment->trail_floor = environment->register_trail.count;
    return (mir_checkpoint){.facts = environment->path.facts,
                            .last_event_id = environment->last_event_id,
                            .calls = environment->calls,
                            .registers = environment->register_trail.count,
                            .cells = environment->cell_trail.count,
                            .references = environment->log.references.count,
                            .first_reference = environment->log.first,
                            .operations = environment->operations.count};
}

void mir_roll_back(mir_environment *environment, const mir_checkpoint *checkpoint)
{
    environment->path.facts = checkpoint->facts;
    environment->last_event_id = checkpoint->last_event_id;
    environment->calls = checkpoint->calls;
    while (environment->register_trail.count > checkpoint->registers) {
        const mir_register_change *change =
            &environment->register_trail.items[--environment->register_trail.count];
        *change->place = change->value;
    }
    environment->trail_floor = checkpoint->registers;
    mir_undo_cells(environment->arena, &environment->cell_trail, checkpoint->cells);
    mir_truncate_log(&environment->log, checkpoint->references);
    environment->log.first = checkpoint->first_reference;
    environment->operations.count = checkpoint->operations;
}

mir_value mir_event_result(mir_environment *environment, uint64_t name, uint32_t bits, uint32_t uid)
{
    mir_term draft = {.op = MIR_TERM_VARIABLE,
                      .traits = MIR_TRAIT_VARYING,
                      .source = MIR_SOURCE_RESULT,
                      .detail = uid};
    mir_builder builder;
    for (builder.bits = 0; builder.bits < bits;) {
        draft.width = bits - builder.bits < 64 ? bits - builder.bits : 64;
        draft.number = mir_mix(environment->last_event_id + builder.bits, name);
        mir_append_term(&environment->terms, &builder,
                        mir_intern_term(&environment->terms, &draft));
    }
    return mir_built(&environment->terms, &builder);
}
