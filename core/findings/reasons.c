/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/findings/reasons.h"

#include <string.h>

const mir_reason mir_reasons[MIR_REASON_COUNT] = {
#define MIR_REASON(name, id, text, explanation) {id, text, explanation},
#include "core/findings/reasons.def"
#undef MIR_REASON
};

const mir_reason *mir_find_reason(const char *name)
{
    for (const mir_reason *reason = mir_reasons; reason < mir_reasons + MIR_REASON_COUNT; reason++)
        if (strcmp(reason->id, name) == 0 || strcmp(reason->text, name) == 0)
            return reason;
    return NULL;
}
