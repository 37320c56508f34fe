/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the language's rules say about two accesses, from their attributes alone. Both are MEMs of
   `function`, made in this order. Neither answer looks at an address. */
#ifndef MIR_MEMORY_PREMISES_H
#define MIR_MEMORY_PREMISES_H

#include "core/ir/function.h"

typedef struct mir_access_pair {
    const mir_expr *first, *second;
    bool first_writes, second_writes;
} mir_access_pair;

/* True if the premises prove that the two may be swapped: they share no byte, or the program would
   be undefined if the second could tell. */
bool mir_premises_separate(const mir_function *function, mir_access_pair pair);

/* True only if it certainly meets every premise for the second to start `distance` bytes after the
   first, and so to overlap it. A warning rests on this. */
bool mir_premises_allow(const mir_function *function, mir_access_pair pair, int64_t distance);

/* True if the premises prove that an access does not touch this function's frame. */
bool mir_premises_exclude_frame(const mir_function *function, const mir_expr *mem);

/* True if every alias set that conflicts with that of `inner` conflicts with that of `outer`. */
bool mir_type_covers(const mir_function *function, const mir_expr *outer, const mir_expr *inner);

/* True if a store through `second` gives memory a type that a store through `first` did not, so
   that it is needed even where it repeats the value. */
bool mir_store_changes_type(const mir_function *function, const mir_expr *first,
                            const mir_expr *second);

#endif
