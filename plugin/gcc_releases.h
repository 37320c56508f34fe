/* SPDX-License-Identifier: GPL-3.0-or-later */
/* GCC's headers, in the order that they need, and every difference between GCC releases. No other
   file tests a version. A release newer than any named here is treated like the newest. */
#ifndef MIR_PLUGIN_GCC_RELEASES_H
#define MIR_PLUGIN_GCC_RELEASES_H

/* Ours come first, since GCC's system.h poisons much of libc. */
extern "C" {
#include "core/ir/notes.h"
#include "core/ir/vector_rules.h"
#include "core/verify/verify.h"
}

#include "gcc-plugin.h"
#include "bversion.h"
#include "backend.h"
#include "target.h"
#include "rtl.h"
#include "tree.h"
#include "memmodel.h"
#include "emit-rtl.h"
#include "tree-pass.h"

#define GCC_RELEASE BUILDING_GCC_MAJOR

#if GCC_RELEASE < 10
#error "mirverify needs GCC 10 or later"
#endif

/* A call insn that calls nothing, and exists for its clobber set. */
inline bool is_fake_call(const rtx_insn *insn)
{
#ifdef FAKE_CALL_P
    return FAKE_CALL_P(insn);
#else
    (void)insn;
    return false;
#endif
}

/* Whether the current function's own convention preserves a register that `crtl->abi` does. x86
   keeps no_callee_saved_registers and preserve_none in `cfun->machine` alone. */
inline bool machine_function_preserves(unsigned number)
{
#if defined(TARGET_64BIT_MS_ABI) && GCC_RELEASE >= 14
    return cfun->machine->call_saved_registers < TYPE_NO_CALLEE_SAVED_REGISTERS ||
           fixed_regs[number] || (GCC_RELEASE >= 16 && number == HARD_FRAME_POINTER_REGNUM);
#else
    (void)number;
    return true;
#endif
}

/* AArch64 keeps the pointer of -fsanitize=shadow-call-stack in x18. */
inline bool points_into_shadow_stack(unsigned number)
{
#if defined(TARGET_PAUTH) && GCC_RELEASE >= 12
    return number == R18_REGNUM && fixed_regs[number] &&
           (flag_sanitize & SANITIZE_SHADOW_CALL_STACK);
#else
    (void)number;
    return false;
#endif
}

/* Before release 16, each of libgcc's save routines for RV32E takes room for three registers. */
const bool HAS_EXACT_RVE_ROUTINES = GCC_RELEASE >= 16;

/* Whether calls may push their arguments one by one. */
#ifdef PUSH_ARGS
#define PUSHES_ARGUMENTS PUSH_ARGS
#else
#define PUSHES_ARGUMENTS targetm.calls.push_argument(0)
#endif

#include "diagnostic.h"

#if GCC_RELEASE >= 16
using diagnostic_state = diagnostics::context;
#else
using diagnostic_state = diagnostic_context;
#endif

inline void set_internal_error_hook(void (*hook)(diagnostic_state *, const char *, va_list *))
{
#if GCC_RELEASE >= 16
    global_dc->set_internal_error_callback(hook);
#elif GCC_RELEASE >= 14
    global_dc->m_internal_error = hook;
#else
    global_dc->internal_error = hook;
#endif
}

struct warning_policy {
    bool as_errors, in_system_headers;
};

/* Returns the policy that held before. */
inline warning_policy exchange_warning_policy(warning_policy policy)
{
#if GCC_RELEASE >= 14
    warning_policy old = {global_dc->warning_as_error_requested_p(),
                          global_dc->m_warn_system_headers};
    global_dc->set_warning_as_error_requested(policy.as_errors);
    global_dc->m_warn_system_headers = policy.in_system_headers;
#else
    warning_policy old = {global_dc->warning_as_error_requested, global_dc->dc_warn_system_headers};
    global_dc->warning_as_error_requested = policy.as_errors;
    global_dc->dc_warn_system_headers = policy.in_system_headers;
#endif
    return old;
}

#endif
