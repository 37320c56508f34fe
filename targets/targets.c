/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "targets/targets.h"

const mir_target *const mir_targets[] = {
#define MIR_TARGET(name) &mir_##name##_target,
#include "targets/targets.def"
#undef MIR_TARGET
    NULL,
};

static bool serves(const mir_target *target, const char *triple)
{
    const char *start = target->triples ? target->triples : "";
    while (*start) {
        size_t length = strcspn(start, " ");
        if (length && strncmp(triple, start, length) == 0)
            return true;
        start += length + (start[length] == ' ');
    }
    return false;
}

const mir_target *mir_target_for_triple(const char *triple)
{
    for (const mir_target *const *target = mir_targets; *target; target++)
        if (serves(*target, triple))
            return *target;
    return &mir_generic_target;
}
