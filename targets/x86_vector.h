/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The unspecs of SSE, AVX and AVX-512. */
#ifndef MIR_TARGETS_X86_VECTOR_H
#define MIR_TARGETS_X86_VECTOR_H

#include "core/ir/meaning.h"

/* Null if it has none. */
const mir_expr *mir_x86_vector_meaning(mir_pool *pool, const mir_expr *unspec);

#endif
