/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Ranges of bytes. Offsets wrap round, as addresses do, so no test here overflows. */
#ifndef MIR_SUPPORT_RANGE_H
#define MIR_SUPPORT_RANGE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct mir_range {
    int64_t start;
    uint64_t size;
} mir_range;

/* How far `to` lies after `from`. */
static inline int64_t mir_offset_between(int64_t from, int64_t to)
{
    return (int64_t)((uint64_t)to - (uint64_t)from);
}

static inline int64_t mir_range_end(mir_range range)
{
    return (int64_t)((uint64_t)range.start + range.size);
}

static inline bool mir_range_holds(mir_range range, int64_t offset)
{
    return (uint64_t)mir_offset_between(range.start, offset) < range.size;
}

static inline bool mir_ranges_overlap(mir_range a, mir_range b)
{
    return a.size && b.size && (mir_range_holds(a, b.start) || mir_range_holds(b, a.start));
}

static inline bool mir_range_covers(mir_range outer, mir_range inner)
{
    return inner.size <= outer.size &&
           (uint64_t)mir_offset_between(outer.start, inner.start) <= outer.size - inner.size;
}

#endif
