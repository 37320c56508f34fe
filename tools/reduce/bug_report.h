/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The text for GCC's bug tracker. */
#ifndef MIR_TOOLS_REDUCE_BUG_REPORT_H
#define MIR_TOOLS_REDUCE_BUG_REPORT_H

#include "tools/reduce/script.h"

/* The source as it is now is in the working directory. `progress` completes "The test case ...".
   `scratch` is a temporary folder. */
const char *write_bug_report(const reduction_test *test, const char *source, const char *progress,
                             const char *scratch);

#endif
