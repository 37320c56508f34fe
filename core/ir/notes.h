/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The names of the notes in which the importer records what only the compiler knows. */
#ifndef MIR_IR_NOTES_H
#define MIR_IR_NOTES_H

/* Faults of an insn. A sound insn has none of these. */

/* No pattern of the machine description matches. The insn has no operands. */
#define MIR_NOTE_UNRECOGNIZED "unrecognized"
/* The opcode is the pattern that matches; this SYMBOL names the one that is cached. */
#define MIR_NOTE_STALE_CODE "stale-code"
/* A REG operand that cannot hold its mode. */
#define MIR_NOTE_BAD_REGISTER_MODE "bad-register-mode"
/* A SUBREG that is not valid. */
#define MIR_NOTE_BAD_SUBREG "bad-subreg"
/* A MEM whose address is not legitimate, in an insn that matches no pattern or no alternative. */
#define MIR_NOTE_BAD_ADDRESS "bad-address"
/* An asm whose outputs, inputs and clobbers do not make one statement. */
#define MIR_NOTE_BAD_ASM "bad-asm"

/* Facts about an insn. */

/* Its output template is "#", so it cannot be emitted. That is a fault only under `final`. */
#define MIR_NOTE_MUST_SPLIT "must-split"
/* REG_ARGS_SIZE: the CONST bytes of pushed arguments after the insn. */
#define MIR_NOTE_ARGS_SIZE "args-size"
/* The jump is marked as going between the hot and cold sections. */
#define MIR_NOTE_CROSSING "crossing"
/* REG_STACK_CHECK: the insn probes or allocates stack for stack checking. */
#define MIR_NOTE_STACK_CHECK "stack-check"
/* The return is that of __builtin_eh_return. */
#define MIR_NOTE_EH_RETURN "eh-return"

/* A frame-related insn also has its REG_FRAME_RELATED_EXPR and REG_CFA_ notes, in order, named
   "frame-related-expr", "cfa-def-cfa", "cfa-adjust-cfa", "cfa-offset", "cfa-restore" and so on.

   Each attribute that the target asks for is a note of that name: a CONST if it is numeric, or
   else a SYMBOL that spells the value as the machine description does. */

/* The opcodes of MIR_INSN_NOTE insns. */

#define MIR_MARK_PROLOGUE_END "prologue_end"
/* Unwind directives, as they will be emitted, are named for their DW_CFA_ operation:
   "cfi_def_cfa", "cfi_def_cfa_register", "cfi_def_cfa_offset", "cfi_def_cfa_expression",
   "cfi_offset", "cfi_register", "cfi_expression", "cfi_val_expression", "cfi_restore",
   "cfi_same_value", "cfi_undefined", "cfi_remember_state", "cfi_restore_state",
   "cfi_window_save", "cfi_args_size", or else "cfi_other". They have these notes. */
#define MIR_NOTE_CFI_REGISTER "register" /* A hard REG. Absent if the column is no register's. */
#define MIR_NOTE_CFI_COLUMN "column"     /* The same as a CONST, in DWARF's numbering. */
#define MIR_NOTE_CFI_IN "in"             /* Of cfi_register: the REG that holds the value. */
#define MIR_NOTE_CFI_OFFSET "offset"     /* A CONST, in bytes. */

/* Facts about a function. */

/* The CONST column of the return address. Present if the function has unwind directives. */
#define MIR_NOTE_RETURN_COLUMN "return-column"
/* The CONST size of the local variables and spill slots, from allocation on. */
#define MIR_NOTE_FRAME_SIZE "frame-size"
/* The CONST bytes at the top of the stack that are kept for outgoing arguments. */
#define MIR_NOTE_OUTGOING_ARGUMENTS "outgoing-arguments"
/* The CONST bytes of incoming arguments that the prologue pushes. */
#define MIR_NOTE_PRETEND_ARGUMENTS "pretend-arguments"
/* The function calls nothing and uses only registers that need no register window. */
#define MIR_NOTE_LEAF_REGISTERS "leaf-registers"

#endif
