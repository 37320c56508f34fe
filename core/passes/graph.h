/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A function in SSA form as lists of nodes that know their definitions and users, for a pass that
   rewrites in any order. An observer is told of every change. */
#ifndef MIR_PASSES_GRAPH_H
#define MIR_PASSES_GRAPH_H

#include "core/ir/operand_form.h"
#include "core/passes/editor.h"

/* Each block is a ring, with one node that has no insn and stands for its end. */
typedef struct mir_node {
    struct mir_node *previous, *next;
    const mir_insn *insn;
    mir_operation operation;
    uint32_t block;
    uint32_t rank; /* Never falls along a block. New nodes share that of their neighbour. */
    bool erased;
    bool listed; /* For the observer. */
} mir_node;

typedef MIR_LIST(mir_node *) mir_node_list;

typedef struct mir_observer {
    void *context;
    void (*created)(void *context, mir_node *node);
    void (*changed)(void *context, mir_node *node);
    void (*erased)(void *context, mir_node *node); /* Its uses are no longer counted. */
} mir_observer;

typedef struct mir_value {
    mir_node *definition;
    mir_node_list users; /* May also hold nodes that have stopped using it. */
    uint32_t use_count;  /* Debug uses are left out. */
} mir_value;

typedef struct mir_graph {
    mir_editor *editor;
    mir_observer observer;
    mir_node *ends; /* By block. */
    mir_map values; /* By register. */
    mir_map computations;
} mir_graph;

/* The observer sees each insn created, with definitions before their uses but for phis. */
void mir_open_graph(mir_graph *graph, mir_editor *editor, mir_observer observer);
/* Gives the blocks their new items. */
void mir_close_graph(mir_graph *graph);

mir_value *mir_value_of(mir_graph *graph, uint32_t reg);
/* Null unless `value` is a virtual register that an insn defines. */
mir_node *mir_definition_of(mir_graph *graph, const mir_expr *value);

mir_node *mir_insert_before(mir_graph *graph, mir_node *next, const mir_insn *insn);
void mir_change_node(mir_graph *graph, mir_node *node, const mir_insn *insn);
void mir_erase_node(mir_graph *graph, mir_node *node);
/* Changes the users of a virtual register. Phis are costly to remake, so they may be left out. */
void mir_replace_uses(mir_graph *graph, const mir_expr *old, const mir_expr *new, bool in_phis);

/* Where an insn goes to be the first after a block's phis, or the last before its terminator. */
mir_node *mir_after_phis(mir_graph *graph, uint32_t block);
mir_node *mir_before_terminator(mir_graph *graph, uint32_t block);

/* Whether an insn is just `DEFS = OPCODE USES`: generic, with no predicate or implicit operand. */
bool mir_is_simple(const mir_node *node);
/* Whether it does nothing but give values to virtual registers. */
bool mir_is_pure(const mir_graph *graph, const mir_node *node);

/* A node of next's block that computes the same, with results of `mode`, or null. It is moved up
   if need be, so that it comes before `next`. */
mir_node *mir_reuse_before(mir_graph *graph, mir_node *next, mir_operation operation,
                           const mir_mode *mode, const mir_expr *const *uses, unsigned count);

#endif
