/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sets of the lanes of virtual registers. A function may have as many of those as it has blocks,
   so a set lists only the groups of registers in which it has something, and sets share groups. */
#ifndef MIR_ANALYSIS_VIRTUAL_SETS_H
#define MIR_ANALYSIS_VIRTUAL_SETS_H

#include "core/analysis/rows.h"

enum { MIR_GROUP_SIZE = 64 };

/* The registers from `index` times MIR_GROUP_SIZE on. */
typedef struct mir_virtual_group {
    mir_lanes lanes[MIR_GROUP_SIZE];
    uint32_t index;
} mir_virtual_group;

/* Zeroed, it is empty. The groups are in rising order. None is empty, and none ever changes. */
typedef struct mir_virtual_set {
    const mir_virtual_group **groups;
    uint32_t count;
} mir_virtual_set;

mir_lanes mir_lanes_in_set(const mir_virtual_set *set, uint32_t reg);

/* Goes through a set in rising order. Zero it but for `set`, and perhaps `except`. */
typedef struct mir_set_cursor {
    const mir_virtual_set *set;
    const mir_virtual_set *except; /* Registers whose lanes are all in this set are left out. */
    uint32_t reg;                  /* The present member, */
    mir_lanes lanes;               /* and its lanes in `set`. */
    uint32_t next_group, next_excepted;
    uint64_t pending; /* A bit for each member of the last group that is still to come. */
} mir_set_cursor;

/* False if there is no further group. */
bool mir_open_next_group(mir_set_cursor *cursor);

/* False if there is no further member. */
static inline bool mir_next_in_set(mir_set_cursor *cursor)
{
    while (!cursor->pending)
        if (!mir_open_next_group(cursor))
            return false;
    const mir_virtual_group *group = cursor->set->groups[cursor->next_group - 1];
    unsigned place = (unsigned)__builtin_ctzll(cursor->pending);
    cursor->pending &= cursor->pending - 1;
    cursor->reg = group->index * MIR_GROUP_SIZE + place;
    cursor->lanes = group->lanes[place];
    return true;
}

/* A set that is being put together. It starts empty. */
typedef struct mir_set_builder {
    const mir_virtual_group **groups; /* By index. Each is null, a set's, or the builder's own. */
    mir_virtual_group *own;
    uint64_t *filled; /* A bit for each of `groups` that is not null. */
    uint32_t word_count;
    const mir_virtual_group **listed; /* Working space. */
} mir_set_builder;

mir_set_builder mir_new_set_builder(mir_arena *arena, uint32_t register_limit);
void mir_unite_set(mir_set_builder *builder, const mir_virtual_set *set);
/* Removes some lanes of a register, and then adds some. */
void mir_change_lanes(mir_set_builder *builder, uint32_t reg, mir_lanes removed, mir_lanes added);
/* Replaces `set` by what was built, and empties the builder. Returns whether `set` changed. */
bool mir_finish_set(mir_arena *arena, mir_set_builder *builder, mir_virtual_set *set);

#endif
