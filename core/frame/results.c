/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/frame/results.h"

mir_tracked mir_deeper_base(mir_frame_track *track, mir_tracked old, mir_base_origin origin,
                            uint32_t base, uint64_t step)
{
    const mir_function *function = track->function;
    mir_congruence known = mir_congruence_of(function, old, function->abi.call_alignment);
    mir_tracked moved = {MIR_TRACKED_STACK, (uint8_t)origin,
                         (uint8_t)__builtin_ctzll(known.modulus | step), .base = base,
                         .offset = (int64_t)known.remainder};
    mir_set_limit(track, moved, old);
    return moved;
}

void mir_set_limit(mir_frame_track *track, mir_tracked address, mir_tracked limit)
{
    if (address.base == limit.base || mir_map_get(&track->limits, address.base).constant)
        return;
    limit = mir_tracked_plus(limit, mir_offset_between(address.offset, 0));
    const mir_tracked *kept = MIR_COPY(track->arena, mir_tracked, &limit, 1);
    mir_map_at(track->arena, &track->limits, address.base)->constant = kept;
}

mir_tracked mir_limit_of(const mir_frame_track *track, mir_tracked address)
{
    const mir_tracked *limit = mir_map_get(&track->limits, address.base).constant;
    return limit ? mir_tracked_plus(*limit, address.offset) : (mir_tracked){0};
}

mir_tracked mir_limit_from(const mir_frame_track *track, mir_tracked address, uint32_t base)
{
    /* A longer chain would be that of a function with very many allocas, one after another. */
    enum { LONGEST_CHAIN = 256 };
    for (unsigned links = 0; address.kind && address.base != base; links++)
        address = links < LONGEST_CHAIN ? mir_limit_of(track, address) : (mir_tracked){0};
    return address;
}
