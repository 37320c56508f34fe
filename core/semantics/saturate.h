/* SPDX-License-Identifier: GPL-3.0-or-later */
/* RTL's saturating integer codes, from ss_plus to us_truncate. */
#ifndef MIR_SEMANTICS_SATURATE_H
#define MIR_SEMANTICS_SATURATE_H

#include "core/semantics/opaque.h"

static inline bool mir_saturates(const mir_expr *expr)
{
    return expr->code == MIR_OPAQUE && expr->count &&
           (strncmp(expr->name, "ss_", 3) == 0 || strncmp(expr->name, "us_", 3) == 0);
}

/* The result has no bits if the operation is not known at this width. */
mir_value mir_saturate(mir_terms *terms, const mir_expr *expr, uint32_t bits,
                       const mir_typed *args);

#endif
