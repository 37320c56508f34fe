/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/literals.h"

#include "core/values/evaluate.h"

static bool is_literal_number(const mir_datum *datum)
{
    return (datum->address->has & MIR_HAS_LABEL) && datum->mode->size &&
           (datum->value->code == MIR_CONST || datum->value->code == MIR_BITS);
}

bool mir_observe_literals(mir_walk *walk)
{
    const mir_function *before = walk->world.functions[MIR_BEFORE];
    const mir_function *after = walk->world.functions[MIR_AFTER];
    mir_map literals = {0};
    for (uint32_t i = 0; i < before->datum_count; i++)
        if (is_literal_number(&before->data[i]))
            mir_map_at(walk->world.arena, &literals, (uintptr_t)before->data[i].address)->constant =
                &before->data[i];
    for (uint32_t i = 0; literals.count && i < after->datum_count; i++) {
        const mir_datum *new = &after->data[i];
        const mir_datum *old = mir_map_get(&literals, (uintptr_t) new->address).constant;
        if (!old || old->value == new->value || old->mode != new->mode || !is_literal_number(new))
            continue;
        mir_state *state = &walk->states[MIR_AFTER];
        uint32_t bits = mir_mode_bits(state, old->mode);
        if (!mir_require(walk, mir_evaluate(state, old->value, bits),
                         mir_evaluate(state, new->value, bits), MIR_CHECK_STORE,
                         "changes a constant in the literal pool%s", ""))
            return false;
    }
    return true;
}
