/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The search for a model in which a goal and the facts of a path hold.

   It works on the goal and on the few facts that its changes have broken, its suspects. Only when
   those hold does it look at the whole path. Each function that returns false has left the model as
   it was when the search began. */
#ifndef MIR_DECIDE_SEARCH_H
#define MIR_DECIDE_SEARCH_H

#include "core/decide/prove.h"

typedef struct mir_search {
    mir_model *model;
    const mir_fact *path;
    bool undefined_holds;    /* A condition may be undefined instead of true. */
    mir_conditions suspects; /* The goal comes first. */
    uint64_t work_limit;     /* The search gives up when the decider's work passes this. */
} mir_search;

void mir_begin_search(mir_search *search, mir_model *model, const mir_fact *path,
                      const mir_term *goal);
/* Lets it do this much more work from now. */
void mir_allow_work(mir_search *search, uint64_t work);

/* Each is true if the goal and all the facts now hold. */
bool mir_search_by_inversion(mir_search *search, unsigned attempts);
bool mir_search_by_trials(mir_search *search, unsigned first_round, unsigned rounds);
bool mir_search_from_solution(mir_search *search, const mir_query *query);

#endif
