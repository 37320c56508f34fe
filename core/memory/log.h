/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The log of the loads and stores that both versions have made on the present path.

   Assumptions come from the old version. An access of the new one borrows the premises of its
   *twin*: the old version's access, in the same direction, to bytes that include its own. */
#ifndef MIR_MEMORY_LOG_H
#define MIR_MEMORY_LOG_H

#include "core/memory/space.h"

typedef struct mir_logged_access {
    const mir_insn *insn;
    const mir_expr *mem;
    const mir_term *address;
    mir_extent extent;
    const mir_term *guard;                /* The condition under which it is made, or null. */
    const mir_term *stack_pointer;        /* As it was made, or null. */
    const struct mir_chain *memory;       /* What a load read from. */
    mir_value value;                      /* That was loaded or stored. A long block has none. */
    const struct mir_logged_access *twin; /* If it was found when the access was made. */
    const struct mir_logged_access *earlier_nearby, *earlier_by_uid, *earlier_volatile;
    uint32_t index; /* In the log. */
    /* Of a volatile access: how many to its bytes came before, or MIR_NONE if that may differ among
     * them. */
    uint32_t generation;
    uint8_t side;
    bool writes;
    bool is_volatile;
    bool aliased; /* Its address was resolved through another name of its object. */
} mir_logged_access;

/* What a load with these premises gives at the join that a path starts from. The premises may have
   let it pass a store on the way there, so it says nothing of any other load. */
typedef struct mir_carried_load {
    mir_extent extent;
    const mir_access *access;
    const struct mir_chain *memory;
    mir_value value;
} mir_carried_load;

/* The latest accesses with one hash of their address, and with one of their insn's UID. */
typedef struct mir_log_bucket {
    const mir_logged_access *nearby, *by_uid;
} mir_log_bucket;

typedef struct mir_log {
    mir_space *space;
    MIR_LIST(mir_logged_access *) references;
    MIR_LIST(mir_carried_load) carried;
    mir_log_bucket *buckets;
    uint32_t bucket_count; /* A power of two, or 0. */
    const mir_logged_access *latest_volatile[2];
    uint32_t first;     /* Those before it were made before the latest call or fence. */
    uint32_t volatiles; /* How many have ever been logged. */
} mir_log;

/* Copies the draft into the log, and looks for its twin. */
mir_logged_access *mir_log_access(mir_log *log, const mir_logged_access *draft);
void mir_truncate_log(mir_log *log, uint32_t count);

/* The latest access by this version's insn with this UID, in this direction, or null. Pass the
   last answer as `after` to get an earlier one. */
const mir_logged_access *mir_access_by(const mir_log *log, const mir_logged_access *after, int side,
                                       uint32_t uid, bool writes);

/* The old version's latest access by the insn with this UID. If the insn makes several at once, it
   is the one at `address`, or else one whose address has the same constant offset. */
const mir_logged_access *mir_old_access_like(const mir_log *log, uint32_t uid, bool writes,
                                             const mir_term *address);

/* Goes through the latest accesses that overlap an extent. Zero it but for that member. */
typedef struct mir_overlap_search {
    mir_extent extent;
    const mir_logged_access *next;
    unsigned buckets_done, visited;
} mir_overlap_search;

const mir_logged_access *mir_next_overlap(const mir_log *log, mir_overlap_search *search);

/* The old version's access whose premises hold for these bytes of `reference`, or null. */
const mir_logged_access *mir_premises_of(const mir_log *log, const mir_logged_access *reference,
                                         mir_extent bytes);

/* True for an access to a slot in which the compiler spills or saves a register. */
static inline bool mir_is_slot_access(const mir_logged_access *reference)
{
    return (reference->mem->access->flags & (MIR_ACCESS_SPILL | MIR_ACCESS_SAVE)) ||
           ((reference->insn->flags & (MIR_INSN_PROLOGUE | MIR_INSN_EPILOGUE)) &&
            !reference->mem->access->object);
}

#endif
