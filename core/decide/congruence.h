/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Proves two terms equal from their parts. What a pass rewrites is often deep inside two sums or
   products that are otherwise alike, and a proof about those parts is far smaller. */
#ifndef MIR_DECIDE_CONGRUENCE_H
#define MIR_DECIDE_CONGRUENCE_H

#include "core/terms/term.h"

typedef struct mir_congruence_prover {
    /* Whether it is proved that two defined terms of one width are equal. */
    bool (*proves_equal)(void *context, const mir_term *a, const mir_term *b);
    void *context;
} mir_congruence_prover;

/* True if both terms apply one operation to parts that the prover shows to be equal. */
bool mir_are_congruent(const mir_congruence_prover *prover, const mir_term *a, const mir_term *b);

#endif
