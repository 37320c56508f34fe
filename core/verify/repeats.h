/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Path checks are the costly ones, and code that has been through one need not go again. */
#ifndef MIR_VERIFY_REPEATS_H
#define MIR_VERIFY_REPEATS_H

#include "core/verify/checks.h"

/* `judged` holds the checks that `before`, which may be null, has been through. Takes out of
   `wanted` those that would say the same of `now`, and brings `judged` up to date. */
void mir_drop_repeated_checks(mir_check_set *judged, const mir_function *before,
                              const mir_function *now, mir_check_set *wanted);

#endif
