/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The registers whose values matter at a point of one version. */
#ifndef MIR_COMPARE_LIVE_H
#define MIR_COMPARE_LIVE_H

#include "core/compare/walk.h"

typedef struct mir_live_register {
    uint32_t number;
    uint32_t bits; /* How many of its low bits matter. */
} mir_live_register;

typedef MIR_LIST(mir_live_register) mir_live_registers;

/* Replaces the contents of `list`, in ascending order. */
void mir_list_live(mir_walk *walk, int side, mir_site site, mir_live_registers *list);
/* The same, without the virtual registers. */
void mir_list_live_hard(mir_walk *walk, int side, mir_site site, mir_live_registers *list);

/* The node whose live registers are those at a site, or at the start of its block. */
uint32_t mir_node_at(const mir_function *function, mir_site site);
/* The low bits of a register that hold some lanes, of which there is at least one. */
uint32_t mir_bits_in_lanes(mir_lanes lanes);

#endif
