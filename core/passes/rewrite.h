/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Replaces what an insn reads and writes, in its effects and its operands alike. */
#ifndef MIR_PASSES_REWRITE_H
#define MIR_PASSES_REWRITE_H

#include "core/passes/editor.h"

/* A hook returns a replacement, or null to have the expression's parts visited. It may be asked
   about one expression several times in an insn, and must give the same answer. */
typedef struct mir_rewriter {
    mir_editor *editor;
    void *context;
    /* Also sees the memory that is written. */
    const mir_expr *(*read)(void *context, const mir_expr *value);
    /* Sees a destination, and then the places inside it. It may be null. */
    const mir_expr *(*write)(void *context, const mir_expr *place);
} mir_rewriter;

const mir_expr *mir_rewrite_value(const mir_rewriter *rewriter, const mir_expr *value);
/* Rewrites the draft's effects, predicate and call usage, and returns whether any changed. */
bool mir_rewrite_effects(const mir_rewriter *rewriter, mir_insn *draft);

/* Returns the insn itself if nothing changes. An operand that is both read and written, and whose
   two sides come to differ, becomes a definition with a use tied to it. */
const mir_insn *mir_rewrite_insn(const mir_rewriter *rewriter, const mir_insn *insn);

/* A debug insn without the effects that mention a virtual register for which `gone` is true. */
const mir_insn *mir_drop_debug_uses(mir_editor *editor, const mir_insn *insn,
                                    bool (*gone)(void *context, uint32_t reg), void *context);

#endif
