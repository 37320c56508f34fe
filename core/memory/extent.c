/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/memory/extent.h"

mir_extent mir_intersection(mir_extent a, mir_extent b)
{
    if (!mir_range_holds(a.range, b.range.start))
        return mir_intersection(b, a);
    uint64_t room = a.range.size - (uint64_t)mir_distance(a, b);
    return mir_subextent(b, 0, b.range.size < room ? b.range.size : room);
}

const mir_term *mir_address_of(mir_terms *terms, mir_extent extent, unsigned width)
{
    return extent.base ? mir_offset(terms, extent.base, extent.range.start)
                       : mir_constant(terms, width, (uint64_t)extent.range.start);
}

mir_extent mir_word_extent(const mir_terms *terms, mir_extent whole, uint32_t low)
{
    uint64_t left = whole.range.size - low / 8;
    uint64_t size = left < 8 ? left : 8;
    return mir_subextent(whole, (int64_t)(terms->big_endian ? left - size : low / 8), size);
}

const mir_term *mir_bytes_of(mir_terms *terms, mir_value value, uint64_t first, uint64_t count)
{
    if (count * 8 == value.bits)
        return value.word;
    uint64_t low = terms->big_endian ? value.bits / 8 - first - count : first;
    return mir_piece(terms, value, (uint32_t)low * 8, (unsigned)count * 8);
}

const mir_term *mir_adjoin(mir_terms *terms, const mir_term *first, const mir_term *second)
{
    if (!first)
        return second;
    return terms->big_endian ? mir_concat(terms, second, first) : mir_concat(terms, first, second);
}

/* The set is a map from each aligned word to a mask of its bytes. */
static uint64_t word_key(const mir_term *base, uint64_t offset)
{
    return mir_mix(base ? base->id + 1 : 0, offset >> 3);
}

bool mir_add_bytes(mir_arena *arena, mir_byte_set *set, mir_extent extent)
{
    uint64_t offset = (uint64_t)extent.range.start;
    uint64_t left = extent.range.size < MIR_LONGEST_IN_SET ? extent.range.size : MIR_LONGEST_IN_SET;
    bool grew = false;
    while (left) {
        unsigned count = 8 - offset % 8 < left ? 8 - offset % 8 : (unsigned)left;
        uint64_t mask = mir_mask(count) << offset % 8;
        mir_map_value *word = mir_map_at(arena, &set->words, word_key(extent.base, offset));
        grew |= (mask & ~word->number) != 0;
        word->number |= mask;
        offset += count;
        left -= count;
    }
    return grew;
}

unsigned mir_bytes_among(const mir_byte_set *set, mir_extent extent)
{
    if (set->words.count == 0)
        return 0;
    uint64_t offset = (uint64_t)extent.range.start;
    uint64_t mask = mir_map_get(&set->words, word_key(extent.base, offset)).number;
    if (offset % 8 + extent.range.size > 8)
        mask |= mir_map_get(&set->words, word_key(extent.base, offset + 8)).number << 8;
    return (unsigned)(mask >> offset % 8 & mir_mask((unsigned)extent.range.size));
}

bool mir_has_bytes(const mir_byte_set *set, mir_extent extent)
{
    for (uint64_t done = 0; done < extent.range.size; done += 8) {
        uint64_t count = extent.range.size - done < 8 ? extent.range.size - done : 8;
        if (mir_bytes_among(set, mir_subextent(extent, (int64_t)done, count)) !=
            mir_mask((unsigned)count))
            return false;
    }
    return true;
}
