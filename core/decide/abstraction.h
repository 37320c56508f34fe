/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Copies conditions with some of their terms replaced by new variables. If the copies cannot all
   hold, neither can the originals. They are smaller, and the same for every use of one rewrite. */
#ifndef MIR_DECIDE_ABSTRACTION_H
#define MIR_DECIDE_ABSTRACTION_H

#include "core/decide/prove.h"

typedef struct mir_abstraction {
    unsigned shared_levels; /* See mir_query. */
    /* If not null, placed variables become their addresses in it. */
    mir_model *model;
    /* Loads are replaced too. With a model, only those that miss every store in it. */
    bool replaces_loads;

    /* The results. */
    mir_conditions conditions;
    mir_map originals; /* By the id of a copy. */
} mir_abstraction;

void mir_abstract(mir_terms *terms, const mir_conditions *conditions, mir_abstraction *plan);

/* For a condition that no trial meets on its path: the most abstract form, with the fewest facts,
   that no trial meets either. */
mir_conditions mir_generalize(mir_terms *terms, const mir_fact *path, const mir_term *condition);

#endif
