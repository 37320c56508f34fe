/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The table of reasons for which a pass run is undecided or a function is skipped. */
#ifndef MIR_FINDINGS_REASONS_H
#define MIR_FINDINGS_REASONS_H

typedef enum mir_reason_id {
#define MIR_REASON(name, id, text, explanation) MIR_REASON_##name,
#include "core/findings/reasons.def"
#undef MIR_REASON
    MIR_REASON_COUNT
} mir_reason_id;

typedef struct mir_reason {
    const char *id, *text, *explanation;
} mir_reason;

extern const mir_reason mir_reasons[MIR_REASON_COUNT];

/* The reason with this ID or this text, or null. */
const mir_reason *mir_find_reason(const char *name);

#endif
