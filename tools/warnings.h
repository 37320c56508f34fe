/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints findings on standard error, each at the line of the .mir file that it is about. */
#ifndef MIR_TOOLS_WARNINGS_H
#define MIR_TOOLS_WARNINGS_H

#include "tools/session.h"

/* `function` is what the findings are about: the file's own, or what a pass made of it. `earlier`
   holds the capture before the pass, or is null. */
void print_findings(session *self, const input *earlier, const input *file,
                    const mir_function *function, const mir_outcome *outcome);

/* "FILE:LINE:COLUMN: KIND: MESSAGE", at the line that names the function. */
void print_about_function(const input *file, const char *kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The same at the line of the insn with that UID, if `insn` is not null and the file has one. */
void print_about_insn(session *self, const input *file, const mir_insn *insn, const char *kind,
                      char *message);

#endif
