/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A copy of a function that a pass may change. A pass gives each block that it changes a new list
   of items; when it is done, the registers that it touched get fresh kill and dead flags. Every
   item is a packet of its own. */
#ifndef MIR_PASSES_EDITOR_H
#define MIR_PASSES_EDITOR_H

#include "core/passes/passes.h"

typedef MIR_LIST(mir_item) mir_item_list;

struct mir_editor {
    mir_pool *pool;
    mir_arena *arena; /* The pool's. */
    mir_function *function;
    const mir_phi_hooks *phis;
    mir_location_level location_level;
    uint32_t last_uid, last_id, last_label;
    mir_map touched; /* By register. */

    jmp_buf refusal;
    bool failed_isel;
    mir_pass_result result;
};

void mir_open_editor(mir_editor *editor, const mir_function *function);
void mir_close_editor(mir_editor *editor);

/* Ends the pass with no result. `insn` may be null. */
void mir_refuse(mir_editor *editor, const mir_insn *insn, const char *failure)
    __attribute__((noreturn));

const mir_expr *mir_new_register(mir_editor *editor, const mir_mode *mode);
uint32_t mir_new_uid(mir_editor *editor);
/* An empty block that is in no function yet. */
mir_block mir_new_block(mir_editor *editor, bool labelled);
const mir_expr *mir_subreg(mir_editor *editor, const mir_mode *mode, const mir_expr *value,
                           uint32_t offset);

/* Makes an insn, and touches its registers. */
const mir_insn *mir_edited_insn(mir_editor *editor, const mir_insn *draft);
/* Marks the insn's virtual registers as needing fresh flags. */
void mir_touch(mir_editor *editor, const mir_insn *insn);

/* Each new insn has the source location of `origin`, which may be null. */

/* `OPERANDS[0..def_count) = OPCODE OPERANDS[def_count..count)`. */
const mir_insn *mir_new_operation(mir_editor *editor, const mir_insn *origin, const char *opcode,
                                  const mir_expr *const *operands, unsigned def_count,
                                  unsigned count);
const mir_insn *mir_new_copy(mir_editor *editor, const mir_insn *origin, const mir_expr *place,
                             const mir_expr *value);

/* Appends an item for `insn`. Its registers have the flags that they have in `like`, if any. */
mir_item *mir_append(mir_editor *editor, mir_item_list *list, const mir_insn *insn,
                     const mir_item *like);
void mir_set_items(mir_block *block, const mir_item_list *list);

/* The index of the insn that decides how a block is left, or `item_count` if there is none. */
uint32_t mir_terminator_of(const mir_block *block);

/* Brings what mir_link_function derives up to date. */
void mir_relink(mir_editor *editor);
/* Lays the function out afresh. `blocks` has its blocks and new ones, with edges that are indexes
   into `blocks`, and `order` lists those indexes. */
void mir_lay_out(mir_editor *editor, const mir_block *blocks, const uint32_t *order,
                 uint32_t count);

#endif
