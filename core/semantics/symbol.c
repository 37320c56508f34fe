/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/semantics/symbol.h"

#include "core/ir/meaning.h"

enum { MOST_ALIGNED_BITS = 12 };

static const mir_symbol_facts *facts_of(const mir_state *state, const char *name)
{
    const mir_function *const *functions = state->environment->space.functions;
    const mir_symbol_facts *facts = mir_facts_of_symbol(functions[MIR_OLD], name);
    return facts ? facts : mir_facts_of_symbol(functions[MIR_NEW], name);
}

const mir_term *mir_symbol_address(mir_state *state, const mir_expr *symbol)
{
    mir_term draft = {.op = MIR_TERM_VARIABLE,
                      .width = state->environment->space.address_width,
                      .number = mir_mix(MIR_LABEL, symbol->number),
                      .source = MIR_SOURCE_SYMBOL,
                      .placed = true,
                      .origin = symbol};
    if (symbol->code != MIR_SYMBOL) {
        uint64_t shared = mir_map_get(&state->environment->label_names, symbol->number).number;
        draft.number = shared ? shared : draft.number;
        return mir_intern_term(state->terms, &draft);
    }
    const mir_symbol_facts *facts = facts_of(state, symbol->name);
    int64_t offset = 0;
    if (facts && facts->base) {
        offset = facts->offset;
        draft.origin = symbol = mir_symbol(state->environment->pool, symbol->mode, facts->base);
        facts = facts_of(state, symbol->name);
    }
    draft.number = mir_name_hash(symbol->name);
    if (facts) {
        int bits = facts->align ? __builtin_ctz(facts->align) : 0;
        draft.aligned_bits = bits < MOST_ALIGNED_BITS ? bits : MOST_ALIGNED_BITS;
        draft.placed = !(facts->flags & MIR_SYMBOL_WEAK);
    }
    return mir_offset(state->terms, mir_intern_term(state->terms, &draft), offset);
}

const mir_term *mir_equivalent(mir_environment *environment, const mir_term *term)
{
    if (!environment->equivalents.count || (term->traits & MIR_TRAIT_VARYING))
        return term;
    const mir_term *base = mir_base_of(term);
    const mir_term *constant = mir_map_get(&environment->equivalents, base->id).constant;
    if (!constant)
        return term;
    return base == term ? constant
                        : mir_apply(&environment->terms, MIR_TERM_ADD, constant, term->args[1]);
}
