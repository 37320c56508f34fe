/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Picks the facts of a path that bear on a condition: those that share a variable, a load or an
   opaque operation with it, directly or through other facts. */
#ifndef MIR_DECIDE_RELEVANCE_H
#define MIR_DECIDE_RELEVANCE_H

#include "core/decide/prove.h"

/* Gives the condition, and then its facts, the closest first. `cache` starts empty, and is kept
   from call to call. */
void mir_select_facts(mir_decider *decider, mir_map *cache, const mir_fact *path,
                      const mir_term *condition, mir_conditions *selected);

#endif
