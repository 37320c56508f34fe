/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Until the pass "vregs", GCC addresses the frame through virtual registers. Each is imported as
   the real register and offset that it stands for, so that the pass can be compared like any other.
   The offsets come from the target's macros, and are settled by the end of "expand". */
#include "plugin/import/state.h"

#include "function.h"

namespace
{

/* The bytes that the function keeps for the register parameters of its callees. */
int64_t register_parameter_bytes()
{
    if (OUTGOING_REG_PARM_STACK_SPACE(TREE_TYPE(current_function_decl)))
        return 0;
#if defined(INCOMING_REG_PARM_STACK_SPACE)
    return INCOMING_REG_PARM_STACK_SPACE(current_function_decl);
#elif defined(REG_PARM_STACK_SPACE)
    return REG_PARM_STACK_SPACE(current_function_decl);
#else
    return 0;
#endif
}

/* From the stack pointer to the space that alloca gives out. */
int64_t dynamic_area_offset()
{
#ifdef STACK_DYNAMIC_OFFSET
    (void)register_parameter_bytes;
    return evaluate(poly_int64(STACK_DYNAMIC_OFFSET(current_function_decl)));
#else
    int64_t offset = evaluate(poly_int64(STACK_POINTER_OFFSET));
    if (ACCUMULATE_OUTGOING_ARGS)
        offset += evaluate(crtl->outgoing_args_size) + register_parameter_bytes();
    return offset;
#endif
}

frame_address call_frame_address()
{
#ifdef FRAME_POINTER_CFA_OFFSET
    return {frame_pointer_rtx,
            evaluate(poly_int64(FRAME_POINTER_CFA_OFFSET(current_function_decl)))};
#else
    return {arg_pointer_rtx, evaluate(poly_int64(ARG_POINTER_CFA_OFFSET(current_function_decl)))};
#endif
}

frame_address incoming_arguments()
{
    if (stack_realign_drap && !is_virtual_register(crtl->args.internal_arg_pointer))
        return {crtl->args.internal_arg_pointer, 0};
    return {arg_pointer_rtx, evaluate(poly_int64(FIRST_PARM_OFFSET(current_function_decl)))};
}

const mir_expr *import_sum(rtx base, int64_t offset)
{
    return base ? displaced(import_expr(base), offset) : import_integer(offset);
}

const mir_expr *import_part(const_rtx subreg)
{
    const mir_expr *whole = import_expr(SUBREG_REG(subreg));
    if (!SCALAR_INT_MODE_P(GET_MODE(subreg)) || !partial_subreg_p(subreg) ||
        whole->code == MIR_CONST)
        give_up(MIR_REASON_UNSUPPORTED_RTL);
    if (int64_t shift = evaluate(subreg_lsb(subreg)))
        whole = mir_binary(importer.pool, MIR_LSHIFTRT, whole->mode, whole, import_integer(shift));
    return mir_unary(importer.pool, MIR_TRUNCATE, import_mode(GET_MODE(subreg)), whole);
}

} // namespace

frame_address resolve_virtual(rtx x)
{
    if (!is_virtual_register(x))
        return {x, 0};
    switch (REGNO(x)) {
    case VIRTUAL_INCOMING_ARGS_REGNUM:
        return incoming_arguments();
    case VIRTUAL_STACK_VARS_REGNUM:
        return {frame_pointer_rtx, targetm.starting_frame_offset()};
    case VIRTUAL_STACK_DYNAMIC_REGNUM:
        return {stack_pointer_rtx, dynamic_area_offset()};
    case VIRTUAL_OUTGOING_ARGS_REGNUM:
        return {stack_pointer_rtx, evaluate(poly_int64(STACK_POINTER_OFFSET))};
    case VIRTUAL_CFA_REGNUM:
        return call_frame_address();
    default:
        return {nullptr, crtl->preferred_stack_boundary / BITS_PER_UNIT};
    }
}

const mir_expr *import_virtual(rtx x)
{
    rtx_code code = GET_CODE(x);
    bool has_register_first =
        code == SUBREG || code == SET || code == CLOBBER || code == USE || code == PLUS;
    rtx reg = has_register_first ? XEXP(x, 0) : x;
    if (!is_virtual_register(reg) || (code == PLUS && !CONST_INT_P(XEXP(x, 1))))
        return nullptr;
    importer.met_virtual = true;
    frame_address address = resolve_virtual(reg);
    if (code == REG)
        return import_sum(address.base, address.offset);
    if (code == PLUS)
        return import_sum(address.base,
                          trunc_int_for_mode(address.offset + UINTVAL(XEXP(x, 1)), Pmode));
    if (code == SUBREG)
        return import_part(x);
    if (!address.base)
        give_up(MIR_REASON_UNSUPPORTED_RTL);
    const mir_expr *base = import_expr(address.base);
    if (code == SET)
        return mir_binary(importer.pool, MIR_SET, &mir_void_mode, base,
                          displaced(import_expr(SET_SRC(x)), -address.offset));
    return mir_unary(importer.pool, code == USE ? MIR_USE : MIR_CLOBBER, &mir_void_mode, base);
}
