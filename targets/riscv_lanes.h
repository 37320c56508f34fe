/* SPDX-License-Identifier: GPL-3.0-or-later */
/* RISC-V vectors in the comparison: one term for each element, and one bit for each of a mask's.

   An element that an insn leaves agnostic is undefined, so most are `select(i < vl, X, undefined)`.
   Operations keep that choice outermost, and an insn that runs under the same condition takes X
   from it. So a value has the same term whether it was computed for vl elements or for all. */
#ifndef MIR_TARGETS_RISCV_LANES_H
#define MIR_TARGETS_RISCV_LANES_H

#include "core/semantics/state.h"
#include "targets/riscv_vector.h"

typedef struct rvv_lanes {
    const mir_term **items;
    uint32_t count;
    const mir_mode *element; /* Null in a mask. */
} rvv_lanes;

static inline unsigned rvv_lane_bits(rvv_lanes lanes)
{
    return lanes.element ? lanes.element->size * 8 : 1;
}

/* The elements that one run of an insn works on. */
typedef struct rvv_activity {
    rvv_predicate predicate;
    uint32_t count;
    const mir_term *length;   /* In 64 bits. Null if it covers every element. */
    const mir_term **in_body; /* For each element, whether it is below that. */
    const mir_term **enabled; /* And if so, whether the mask enables it. */
} rvv_activity;

/* riscv_lanes.c */

/* Every element is undefined. The run is abandoned if the mode is no vector or mask. */
rvv_lanes rvv_new_lanes(mir_state *state, const mir_mode *mode);
rvv_lanes rvv_unpack(mir_state *state, const mir_mode *mode, mir_value value);
mir_value rvv_pack(mir_state *state, rvv_lanes lanes);

/* A scalar expression or a constant in this many bits. It is extended with its sign. */
const mir_term *rvv_scalar(mir_state *state, const mir_expr *expr, unsigned bits);

/* The condition under which a term is defined, if it is a choice of something or nothing. */
const mir_term *rvv_defined_if(mir_terms *terms, const mir_term *term);
/* `term`, where `condition` is known to be true. */
const mir_term *rvv_given(const mir_term *condition, const mir_term *term);
/* `term`, where element `index` is known to be active. */
const mir_term *rvv_if_active(const rvv_activity *activity, uint32_t index, const mir_term *term);
const mir_term *rvv_is_active(mir_state *state, const rvv_activity *activity, uint32_t index);

/* The length that an insn runs with, or null for all its elements. */
const mir_term *rvv_length(mir_state *state, const rvv_predicate *predicate);
/* Fills in `length` and `in_body`. */
void rvv_set_length(mir_state *state, rvv_activity *activity, const mir_term *length);
/* Whether the comparison is of the pass that configures the vector unit, and takes it from
   `vector-config` that each insn has kept its length. */
bool rvv_trusts_lengths(const mir_state *state);

/* riscv_elements.c */

/* An operation of which each element depends on that of each operand alone. False for any other. */
bool rvv_compute_elements(mir_state *state, const mir_expr *expr, rvv_lanes *result);
/* A standard operation on two scalars of this mode. */
const mir_term *rvv_combine(mir_state *state, mir_code code, const mir_mode *mode,
                            const mir_term *left, const mir_term *right);

/* riscv_permutations.c */

/* The active elements of a slide, gather or other operation across elements. False for any other.
   `operands` are those of `unspec` that hold data. */
bool rvv_permute(mir_state *state, const mir_expr *unspec, const mir_expr *const *operands,
                 const rvv_activity *activity, rvv_lanes *result);
/* `start` combined with the active elements, as the unspec of this name does. Null if it is no
   reduction. */
const mir_term *rvv_reduce(mir_state *state, const char *name, const mir_mode *mode,
                           const mir_term *start, rvv_lanes lanes, const rvv_activity *activity);

/* riscv_memory.c */

/* The active elements of a load. False if `source` is none. */
bool rvv_load(mir_state *state, const mir_expr *source, rvv_activity *activity, rvv_lanes *result);
/* The vl that a fault-only-first load leaves. */
const mir_term *rvv_length_after_load(mir_state *state, const mir_expr *load, uint32_t count,
                                      const mir_term *length);
/* Queues the writes of a SET. False if it is no store under a predicate. */
bool rvv_store(mir_state *state, const mir_expr *set);
/* The bytes of a MEM that hold a mask. Its mode may be wider. */
const mir_expr *rvv_mask_bytes(mir_state *state, const mir_expr *mem);

/* riscv_evaluate.c */

rvv_lanes rvv_lanes_of(mir_state *state, const mir_expr *expr);
/* False if `unspec` is no predicate. `result` is as for rvv_read_predicate. */
bool rvv_read_activity(mir_state *state, const mir_expr *unspec, const mir_mode *result,
                       uint32_t count, rvv_activity *activity);

#endif
