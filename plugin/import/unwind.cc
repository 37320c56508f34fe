/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The unwind directives that the dwarf2 pass leaves in the chain as notes. */
#include "plugin/import/state.h"

#include "dwarf2out.h"

namespace
{

/* The numbers are those of the DWARF standard. */
enum {
    OP_DEREF = 0x06,
    OP_CONST1U = 0x08,
    OP_CONSTS = 0x11,
    OP_MINUS = 0x1c,
    OP_MUL = 0x1e,
    OP_PLUS = 0x22,
    OP_PLUS_UCONST = 0x23,
    OP_LIT0 = 0x30,
    OP_LIT31 = 0x4f,
    OP_BREG0 = 0x70,
    OP_BREG31 = 0x8f,
    OP_BREGX = 0x92,
};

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

/* The column that gives the length of scalable vectors has the value that sizes are evaluated at.
 */
const mir_expr *import_column(uint64_t column, int64_t displacement)
{
    unsigned factor = 0;
    int offset = 0;
    if (NUM_POLY_INT_COEFFS > 1 &&
        targetm.dwarf_poly_indeterminate_value(1, &factor, &offset) == column)
        return import_integer((int64_t{VECTOR_LENGTH} + offset) * factor + displacement);
    return displaced(register_in_column(column), displacement);
}

/* What an operation that takes nothing from the stack pushes, or null. */
const mir_expr *import_operand(const dw_loc_descr_node *step)
{
    unsigned operation = step->dw_loc_opc;
    int64_t first = step->dw_loc_oprnd1.v.val_int;
    if (operation >= OP_BREG0 && operation <= OP_BREG31)
        return import_column(operation - OP_BREG0, first);
    if (operation == OP_BREGX)
        return import_column(first, step->dw_loc_oprnd2.v.val_int);
    if (operation >= OP_LIT0 && operation <= OP_LIT31)
        return import_integer(operation - OP_LIT0);
    return operation >= OP_CONST1U && operation <= OP_CONSTS ? import_integer(first) : nullptr;
}

/* Null unless the right operand is a constant, and for a product the left one too. */
const mir_expr *import_arithmetic(unsigned operation, const mir_expr *left, const mir_expr *right)
{
    if (right->code != MIR_CONST || (operation == OP_MUL && left->code != MIR_CONST))
        return nullptr;
    uint64_t amount = right->number;
    if (operation == OP_MUL)
        return import_integer(static_cast<int64_t>(left->number * amount));
    amount = operation == OP_MINUS ? -amount : amount;
    if (left->code == MIR_CONST)
        return import_integer(static_cast<int64_t>(left->number + amount));
    return displaced(left, static_cast<int64_t>(amount));
}

/* Null unless it is a register with offsets and loads. */
const mir_expr *import_expression(const dw_loc_descr_node *step)
{
    expr_list stack = {};
    for (; step; step = step->dw_loc_next) {
        unsigned operation = step->dw_loc_opc;
        bool is_binary = operation == OP_PLUS || operation == OP_MINUS || operation == OP_MUL;
        unsigned taken = is_binary ? 2 : operation == OP_PLUS_UCONST || operation == OP_DEREF;
        if (stack.count < taken)
            return nullptr;
        stack.count -= taken;
        const mir_expr *const *args = stack.items + stack.count;
        const mir_expr *value = nullptr;
        if (is_binary)
            value = import_arithmetic(operation, args[0], args[1]);
        else if (operation == OP_PLUS_UCONST)
            value =
                import_arithmetic(OP_PLUS, args[0], import_integer(step->dw_loc_oprnd1.v.val_int));
        else
            value = operation == OP_DEREF ? plain_memory(Pmode, args[0]) : import_operand(step);
        if (!value || value->depth > MIR_MAX_DEPTH / 2)
            return nullptr;
        append(stack, value);
    }
    return stack.count == 1 ? stack.items[0] : nullptr;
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
