/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Copies conditions with some of their terms replaced by new variables. If the copies cannot all
   hold, neither can the originals. */
#ifndef MIR_DECIDE_ABSTRACTION_H
#define MIR_DECIDE_ABSTRACTION_H

#include "core/decide/prove.h"

typedef struct mir_abstraction {
    unsigned shared_levels; /* See mir_query. */
    /* If not null, placed variables become their addresses in it. */
    mir_model *model;
    bool replaces_loads;
    /* A fact is dropped if its copy has a variable that the copy of the condition lacks. */
    bool keeps_only_close_facts;

    /* The results. */
    mir_conditions conditions;
    mir_map originals; /* By the id of a copy. */
} mir_abstraction;

void mir_abstract(mir_terms *terms, const mir_conditions *conditions, mir_abstraction *plan);

#endif
