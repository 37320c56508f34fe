/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reduces an open obligation to the rewrite that it is about, so that all uses of one rewrite have
   one text. */
#ifndef MIR_DECIDE_GENERALIZE_H
#define MIR_DECIDE_GENERALIZE_H

#include "core/decide/decide.h"
#include "core/terms/smtlib.h"

/* For a condition that no trial meets on its path: the most abstract form, with the fewest facts,
   that no trial meets either. If that has no model, nor has the condition. */
mir_smtlib mir_print_general_form(mir_terms *terms, const mir_fact *path,
                                  const mir_term *condition);

#endif
