/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The unwind directives that the dwarf2 pass leaves in the chain as notes. */
#include "plugin/import/state.h"

#include "dwarf2out.h"

namespace
{

/* The numbers are those of the DWARF standard. */
enum { OP_DEREF = 0x06, OP_PLUS_UCONST = 0x23, OP_BREG0 = 0x70, OP_BREG31 = 0x8f, OP_BREGX = 0x92 };

enum field { NOTHING, COLUMN, OFFSET, HOLDER, EXPRESSION };

const struct directive {
    unsigned operation;
    const char *opcode;
    field first, second;
} directives[] = {
    {0x80, "cfi_offset", COLUMN, OFFSET},
    {0x05, "cfi_offset", COLUMN, OFFSET},
    {0x11, "cfi_offset", COLUMN, OFFSET},
    {0xc0, "cfi_restore", COLUMN, NOTHING},
    {0x06, "cfi_restore", COLUMN, NOTHING},
    {0x08, "cfi_restore", COLUMN, NOTHING},
    {0x07, "cfi_undefined", COLUMN, NOTHING},
    {0x09, "cfi_register", COLUMN, HOLDER},
    {0x0a, "cfi_remember_state", NOTHING, NOTHING},
    {0x0b, "cfi_restore_state", NOTHING, NOTHING},
    {0x0c, "cfi_def_cfa", COLUMN, OFFSET},
    {0x12, "cfi_def_cfa", COLUMN, OFFSET},
    {0x0d, "cfi_def_cfa_register", COLUMN, NOTHING},
    {0x0e, "cfi_def_cfa_offset", OFFSET, NOTHING},
    {0x13, "cfi_def_cfa_offset", OFFSET, NOTHING},
    {0x0f, "cfi_def_cfa_expression", EXPRESSION, NOTHING},
    {0x10, "cfi_expression", COLUMN, EXPRESSION},
    {0x16, "cfi_val_expression", COLUMN, EXPRESSION},
#ifdef LEAF_REGISTERS
    /* Elsewhere the number says that the return address is signed. */
    {0x2d, "cfi_window_save", NOTHING, NOTHING},
#endif
};

/* Null if the column is no register's. */
const mir_expr *register_in_column(uint64_t column)
{
    for (unsigned number = 0; number < FIRST_PSEUDO_REGISTER; number++)
        if (static_cast<unsigned>(DWARF_FRAME_REGNUM(number)) == column &&
            !(importer.machine->registers[number].flags & MIR_REGISTER_SOFT))
            return import_hard_register(number);
    return column == static_cast<unsigned>(DWARF_FRAME_RETURN_COLUMN) ? make_expr(MIR_PC, VOIDmode)
                                                                      : nullptr;
}

/* Null unless it is a register with offsets and loads. */
const mir_expr *import_expression(const dw_loc_descr_node *step)
{
    const mir_expr *value = nullptr;
    for (; step; step = step->dw_loc_next) {
        unsigned operation = step->dw_loc_opc;
        int64_t first = step->dw_loc_oprnd1.v.val_int;
        if (!value && operation >= OP_BREG0 && operation <= OP_BREG31)
            value = displaced(register_in_column(operation - OP_BREG0), first);
        else if (!value && operation == OP_BREGX)
            value = displaced(register_in_column(first), step->dw_loc_oprnd2.v.val_int);
        else if (value && operation == OP_PLUS_UCONST)
            value = displaced(value, first);
        else if (value && operation == OP_DEREF)
            value = plain_memory(Pmode, value);
        else
            return nullptr;
        if (!value || value->depth > MIR_MAX_DEPTH / 2)
            return nullptr;
    }
    return value;
}

void import_field(field kind, const dw_cfi_oprnd &operand, insn_draft &draft)
{
    const mir_expr *value = nullptr;
    if (kind == COLUMN || kind == HOLDER)
        value = register_in_column(operand.dw_cfi_reg_num);
    else if (kind == EXPRESSION)
        value = import_expression(operand.dw_cfi_loc);
    if (kind == OFFSET)
        add_note(draft, MIR_NOTE_CFI_OFFSET, import_integer(operand.dw_cfi_offset));
    else if (value)
        add_note(draft, kind == COLUMN ? MIR_NOTE_CFI_REGISTER : MIR_NOTE_CFI_VALUE, value);
}

} // namespace

bool import_directive(const rtx_insn *note, insn_draft &draft)
{
    const dw_cfi_node *cfi = NOTE_CFI(note);
    for (const directive &known : directives) {
        if (cfi && known.operation == static_cast<unsigned>(cfi->dw_cfi_opc)) {
            draft.insn.opcode = known.opcode;
            import_field(known.first, cfi->dw_cfi_oprnd1, draft);
            import_field(known.second, cfi->dw_cfi_oprnd2, draft);
            return true;
        }
    }
    return false;
}
