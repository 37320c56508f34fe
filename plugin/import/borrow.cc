/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The parts of GCC's state that must be changed to ask it a question, and their restoring, which
   works also after a question was abandoned half way. */
#include "plugin/import/state.h"

#include "print-rtl.h"
#include "insn-codes.h"

namespace
{

struct {
    bool active;
    /* GCC may still rely on the operands that it last extracted. */
    recog_data_d operands;
    int alternative;
    int volatile_ok;
    diagnostic_state *diagnostics;
} loan;

struct {
    rtx_insn *insn;
    int code;
} lent_codes[2];
unsigned lent_code_count;

/* A predicate that meets damaged RTL may fail an assertion. GCC then reports an internal error
   through global_dc, and first calls a hook there. A copy of that object takes the error, so that
   jumping out of the hook leaves the real one untouched. */
void catch_internal_errors(void (*hook)(diagnostic_state *, const char *, va_list *))
{
    alignas(diagnostic_state) static unsigned char copy[sizeof(diagnostic_state)];
    memcpy(copy, static_cast<void *>(global_dc), sizeof copy);
    global_dc = reinterpret_cast<diagnostic_state *>(copy);
    set_internal_error_hook(hook);
}

bool try_to_print(FILE *stream, const rtx_insn *insn)
{
    static jmp_buf escape;
    if (setjmp(escape))
        return false;
    catch_internal_errors([](diagnostic_state *, const char *, va_list *) { longjmp(escape, 1); });
    print_rtl_single(stream, insn);
    return true;
}

} // namespace

void borrow_gcc()
{
    if (loan.active)
        return;
    loan.active = true;
    loan.operands = recog_data;
    loan.alternative = which_alternative;
    loan.volatile_ok = volatile_ok;
    loan.diagnostics = global_dc;
    recog_data.insn = nullptr;
    volatile_ok = 1;
    catch_internal_errors(
        [](diagnostic_state *, const char *, va_list *) { give_up(MIR_REASON_GCC_ASSERTION); });
}

bool import_print_insn(FILE *stream, const rtx_insn *insn)
{
    /* GCC's printer looks up the name of the insn code without checking it. */
    if (INSN_P(insn) && INSN_CODE(insn) >= static_cast<int>(NUM_INSN_CODES))
        return false;
    diagnostic_state *const diagnostics = global_dc;
    /* Addresses would make the same finding read differently each time. */
    const int hid_addresses = flag_dump_noaddr;
    flag_dump_noaddr = 1;
    const bool printed = try_to_print(stream, insn);
    flag_dump_noaddr = hid_addresses;
    global_dc = diagnostics;
    return printed;
}

void assume_code(rtx_insn *insn, int code)
{
    lent_codes[lent_code_count++] = {insn, INSN_CODE(insn)};
    INSN_CODE(insn) = code;
}

void restore_codes()
{
    for (; lent_code_count; lent_code_count--)
        INSN_CODE(lent_codes[lent_code_count - 1].insn) = lent_codes[lent_code_count - 1].code;
}

void import_restore_gcc()
{
    restore_codes();
    if (!loan.active)
        return;
    loan.active = false;
    recog_data = loan.operands;
    which_alternative = loan.alternative;
    volatile_ok = loan.volatile_ok;
    global_dc = loan.diagnostics;
}
