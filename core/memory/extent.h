/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Stretches of memory, each at a constant offset from a term, and sets of their bytes. */
#ifndef MIR_MEMORY_EXTENT_H
#define MIR_MEMORY_EXTENT_H

#include "core/support/range.h"
#include "core/terms/value.h"

/* The size of a block that reaches an unknown way up from its address. */
#define MIR_UNKNOWN_SIZE ((uint64_t)1 << 60)

typedef struct mir_extent {
    const mir_term *base; /* Null for a constant address. */
    mir_range range;
} mir_extent;

static inline mir_extent mir_extent_at(const mir_term *address, uint64_t size)
{
    if (mir_is_constant(address))
        return (mir_extent){NULL, {mir_signed(address->number, address->width), size}};
    int64_t offset = mir_signed(mir_offset_of(address), address->width);
    return (mir_extent){mir_base_of(address), {offset, size}};
}

static inline bool mir_extents_overlap(mir_extent a, mir_extent b)
{
    return a.base == b.base && mir_ranges_overlap(a.range, b.range);
}

static inline bool mir_extent_covers(mir_extent outer, mir_extent inner)
{
    return outer.base == inner.base && mir_range_covers(outer.range, inner.range);
}

/* How far `inner` starts after `outer`, which has the same base. */
static inline int64_t mir_distance(mir_extent outer, mir_extent inner)
{
    return mir_offset_between(outer.range.start, inner.range.start);
}

/* The `size` bytes that start `offset` bytes into an extent. */
static inline mir_extent mir_subextent(mir_extent whole, int64_t offset, uint64_t size)
{
    return (mir_extent){whole.base,
                        {(int64_t)((uint64_t)whole.range.start + (uint64_t)offset), size}};
}

/* The bytes that two overlapping extents share. */
mir_extent mir_intersection(mir_extent a, mir_extent b);

const mir_term *mir_address_of(mir_terms *terms, mir_extent extent, unsigned width);

/* The bytes that hold the word of a value that starts at bit `low`. */
mir_extent mir_word_extent(const mir_terms *terms, mir_extent whole, uint32_t low);

/* Up to eight bytes of a value, counted as they lie in memory. */
const mir_term *mir_bytes_of(mir_terms *terms, mir_value value, uint64_t first, uint64_t count);
/* The value of `first`, which may be null, followed in memory by `second`. */
const mir_term *mir_adjoin(mir_terms *terms, const mir_term *first, const mir_term *second);

/* Zeroed, it is empty. It holds no more than the first MIR_LONGEST_IN_SET bytes of an extent. */
typedef struct mir_byte_set {
    mir_map words;
} mir_byte_set;

enum { MIR_LONGEST_IN_SET = 4096 };

/* Returns whether any byte is new. */
bool mir_add_bytes(mir_arena *arena, mir_byte_set *set, mir_extent extent);
/* Bit i says whether byte i of an extent of up to eight bytes is in the set. */
unsigned mir_bytes_among(const mir_byte_set *set, mir_extent extent);
bool mir_has_bytes(const mir_byte_set *set, mir_extent extent);

#endif
