/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The members of a `finding` record that follow from the finding and its captures. The plugin and
   `prove` both write them. */
#ifndef MIR_PLUGIN_UNIT_FINDING_RECORD_H
#define MIR_PLUGIN_UNIT_FINDING_RECORD_H

#include "plugin/unit/diagnostic.h"

/* What is wrong, and where. */
void mir_describe_finding(mir_json *record, const mir_diagnostic *diagnostic);

/* The insns nearby, before and after the pass. */
void mir_add_contexts(mir_json *record, const mir_diagnostic *diagnostic);

#endif
