/* SPDX-License-Identifier: GPL-3.0-or-later */
/* vector-config: the target follows the state of its own vector unit. */
#include "core/checks/checks.h"
#include "core/ir/vector_rules.h"

void mir_check_vector_config(const mir_inspection *inspection)
{
    const mir_function *function = inspection->function;
    if (function->target->vectors && function->block_count)
        function->target->vectors->check(inspection);
}
