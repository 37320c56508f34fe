/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/semantics/notes.h"

#include "core/ir/notes.h"
#include "core/semantics/evaluate.h"

/* True if the note can be read before the insn as well as after it. */
static bool has_stable_registers(const mir_state *state, const mir_expr *note,
                                 const mir_expr *place)
{
    if (note->code == MIR_REG)
        return note->number != place->number && note->number < state->function->register_limit &&
               (mir_is_virtual(note) ||
                (mir_register_flags(state, (uint32_t)note->number) & MIR_REGISTER_SOFT));
    for (unsigned i = 0; i < note->count; i++)
        if (!has_stable_registers(state, note->args[i], place))
            return false;
    return true;
}

void mir_log_note(mir_state *state, const mir_expr *place, mir_value value)
{
    mir_environment *environment = state->environment;
    const mir_expr *note = state->insn->equal;
    if (!environment->logs_notes || state->guard || !mir_is_virtual(place) ||
        (note->has & (MIR_HAS_MEM | MIR_HAS_OPAQUE | MIR_HAS_AUTO_MODIFY | MIR_HAS_CALL)) ||
        (note->mode->size && note->mode->size != place->mode->size) ||
        !has_stable_registers(state, note, place))
        return;
    /* cse notes that x - x is 0 even where the rounding mode decides its sign. Only a use of that
       is a fault. */
    if (place->mode->kind == MIR_MODE_FLOAT &&
        mir_function_note(state->function, MIR_NOTE_DYNAMIC_ROUNDING))
        return;
    /* A division in a note is not made, so it is taken out of the log again. */
    unsigned logged = environment->operations.count;
    mir_value values[] = {
        [MIR_COMPUTED] = value, [MIR_NOTED] = mir_evaluate(state, note, value.bits)};
    environment->operations.count = logged;
    if (!mir_identical(values[MIR_COMPUTED], values[MIR_NOTED]))
        *MIR_PUSH(environment->arena, &environment->operations) =
            (mir_logged_operation){.kind = MIR_OPERATION_NOTE,
                                   .side = (uint8_t)state->side,
                                   .count = 2,
                                   .insn = state->insn,
                                   .values = MIR_COPY(environment->arena, mir_value, values, 2)};
}
