/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Whether two accesses can touch the same byte. Address arithmetic decides first, then the objects
   that the addresses point into, then the premises of the old version's accesses. */
#ifndef MIR_MEMORY_DISJOINT_H
#define MIR_MEMORY_DISJOINT_H

#include "core/memory/log.h"

/* Some bytes of an access. */
typedef struct mir_footprint {
    mir_extent extent;
    const mir_logged_access *reference; /* Or null. */
} mir_footprint;

/* For footprints with different bases. */
bool mir_bases_disjoint(const mir_log *log, mir_footprint a, mir_footprint b);

/* True if it is proved that the two may be made in either order. */
static inline bool mir_disjoint(const mir_log *log, mir_footprint a, mir_footprint b)
{
    if (a.extent.base == b.extent.base)
        return !mir_ranges_overlap(a.extent.range, b.extent.range);
    return mir_bases_disjoint(log, a, b);
}

/* True if an `apart` line or the premises separate two accesses of the old version. */
bool mir_separated(const mir_space *space, const mir_logged_access *a, const mir_logged_access *b);

#endif
