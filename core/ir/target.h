/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a target knows that its machine description does not say. Every hook may be null. */
#ifndef MIR_IR_TARGET_H
#define MIR_IR_TARGET_H

#include "core/ir/function.h"

/* How the target lays out its phis. Nothing else may look at a phi's operands by position. */
typedef struct mir_phi_hooks {
    bool (*is_phi)(const mir_insn *insn);
    uint32_t (*pair_count)(const mir_insn *insn);
    /* Operand numbers of the value and the block of a pair. */
    uint32_t (*value_operand)(const mir_insn *insn, uint32_t pair);
    uint32_t (*block_operand)(const mir_insn *insn, uint32_t pair);
    /* A phi that gives `result` the i-th of `values` when entered from the i-th of `blocks`. */
    const mir_insn *(*make)(mir_pool *pool, const mir_machine *machine, uint32_t uid,
                            const mir_expr *result, const mir_expr *const *values,
                            const mir_expr *const *blocks, uint32_t count);
    /* One pair for each predecessor block, instead of one for each incoming edge. */
    bool pair_for_each_block;
} mir_phi_hooks;

/* Rules for the instructions that issue together. Defined in core/ir/packet_rules.h. */
typedef struct mir_packet_hooks mir_packet_hooks;
/* The operations and widths that are legal. Defined in core/ir/legal_table.h. */
typedef struct mir_legal_table mir_legal_table;
/* Register stacks, windows and other frame conventions. Defined in core/ir/frame_rules.h. */
typedef struct mir_frame_hooks mir_frame_hooks;
/* What the target's unspecs mean. Defined in core/ir/meaning.h. */
typedef struct mir_meaning_hooks mir_meaning_hooks;
/* A vector unit that must be configured. Defined in core/ir/vector_rules.h. */
typedef struct mir_vector_hooks mir_vector_hooks;

struct mir_target {
    const char *name;
    /* The starts of the GNU triples that it serves, separated by spaces, or null. */
    const char *triples;
    /* Lines of the text form that describe a machine, for files that spell out none. */
    const char *default_machine;
    /* The insn attributes that the importer is to record as notes, separated by spaces. */
    const char *attributes;
    const mir_phi_hooks *phis; /* Null for the generic layout. */
    const mir_packet_hooks *packets;
    const mir_legal_table *legal;
    const mir_frame_hooks *frame;
    const mir_meaning_hooks *meaning;
    const mir_vector_hooks *vectors;
};

/* The target's phi layout. The generic one is `DEF = phi VALUE, BLOCK, VALUE, BLOCK...`. */
const mir_phi_hooks *mir_phis(const mir_target *target);

#endif
