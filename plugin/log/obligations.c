/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/log/obligations.h"

#include <inttypes.h>

#include "core/support/map.h"

const char *mir_obligation_name(mir_arena *arena, const char *query)
{
    uint64_t high = 0;
    uint64_t low = 0;
    for (; *query; query++) {
        high = mir_mix(high ^ low >> 7, (unsigned char)*query);
        low = mir_mix(low, high);
    }
    return mir_format(arena, "%016" PRIx64 "%016" PRIx64, high, low);
}
