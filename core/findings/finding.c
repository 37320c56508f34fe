/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/findings/finding.h"

#include <stdarg.h>
#include <stdio.h>

static const char *const names[] = {
#define MIR_CHECK(name, id, ...) id,
#include "core/findings/checks.def"
#undef MIR_CHECK
};

const char *mir_check_name(mir_check_id check)
{
    return names[check];
}

mir_check_id mir_check_named(const char *text, size_t length)
{
    for (int check = 0; check < MIR_CHECK_COUNT; check++)
        if (strlen(names[check]) == length && memcmp(names[check], text, length) == 0)
            return (mir_check_id)check;
    return MIR_CHECK_COUNT;
}

mir_finding *mir_report(mir_findings *findings, mir_check_id check, uint32_t block,
                        const mir_insn *insn, const char *format, ...)
{
    if (!mir_wanted(findings, check))
        return NULL;
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    mir_finding finding = {.check = check, .block = block, .insn = insn, .operand = -1};
    finding.message = MIR_COPY(findings->arena, char, message, strlen(message) + 1);
    mir_finding *record = MIR_PUSH(findings->arena, &findings->list);
    *record = finding;
    return record;
}

void mir_add_remark(mir_findings *findings, mir_finding *finding, mir_remark remark)
{
    if (finding)
        *MIR_PUSH(findings->arena, &finding->remarks) = remark;
}

void mir_skip_check(mir_findings *findings, mir_check_id check, mir_reason_id reason)
{
    if (mir_wanted(findings, check))
        *MIR_PUSH(findings->arena, &findings->doubts) = (mir_skip){check, reason};
}
