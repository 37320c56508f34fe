/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows each function from the pass that `from=` names to emission. It captures the function at
   the start, after each pass that changed it, before and after register allocation, and just before
   "final". It verifies each capture, and counts the function as checked or as skipped. */
#ifndef MIR_PLUGIN_HOOKS_OBSERVER_H
#define MIR_PLUGIN_HOOKS_OBSERVER_H

#include "plugin/hooks/passes.h"

void start_observing(mir_unit *observed);

/* GCC is about to run `next`, so the pass before it has ended. */
void observe_before_pass(const opt_pass *next);

/* GCC drops a __RTL function in silence if the pass that it starts with is switched off. Call this
   once the source is parsed. */
void count_unstarted_functions();

/* Counts a function that the compiler gave up on. */
void stop_observing();

#endif
