/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A row has a byte of lanes for each register. It is worked on a strip of 16 registers at a time,
   so its length, the stride, is a multiple of that. */
#ifndef MIR_ANALYSIS_ROWS_H
#define MIR_ANALYSIS_ROWS_H

#include "core/ir/machine.h"

enum { MIR_STRIP = 16 };
typedef uint64_t mir_strip __attribute__((vector_size(MIR_STRIP)));

static inline uint32_t mir_stride_for(uint32_t count)
{
    return (count + MIR_STRIP - 1) / MIR_STRIP * MIR_STRIP;
}

static inline mir_strip mir_strip_at(const mir_lanes *lanes)
{
    mir_strip strip;
    memcpy(&strip, lanes, MIR_STRIP);
    return strip;
}

static inline void mir_put_strip(mir_lanes *lanes, mir_strip strip)
{
    memcpy(lanes, &strip, MIR_STRIP);
}

static inline bool mir_any_in_strip(mir_strip strip)
{
    return (strip[0] | strip[1]) != 0;
}

/* A bit for each register of the strip that has any lane. */
static inline unsigned mir_members_of_strip(mir_strip strip)
{
    const uint64_t low_bits = 0x7f7f7f7f7f7f7f7fULL;
    unsigned members = 0;
    for (unsigned half = 0; half < 2; half++) {
        uint64_t bytes = strip[half];
        if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
            bytes = __builtin_bswap64(bytes);
        uint64_t tops = (((bytes & low_bits) + low_bits) | bytes) & ~low_bits;
        members |= (unsigned)(tops * 0x0002040810204081ULL >> 56) << 8 * half;
    }
    return members;
}

static inline void mir_unite_rows(mir_lanes *into, const mir_lanes *from, uint32_t stride)
{
    for (size_t i = 0; i < stride; i += MIR_STRIP)
        mir_put_strip(into + i, mir_strip_at(into + i) | mir_strip_at(from + i));
}

/* The same, and returns whether `into` grew. */
static inline bool mir_grow_row(mir_lanes *into, const mir_lanes *from, uint32_t stride)
{
    mir_strip added = {0};
    for (size_t i = 0; i < stride; i += MIR_STRIP) {
        added |= mir_strip_at(from + i) & ~mir_strip_at(into + i);
        mir_put_strip(into + i, mir_strip_at(into + i) | mir_strip_at(from + i));
    }
    return mir_any_in_strip(added);
}

#endif
