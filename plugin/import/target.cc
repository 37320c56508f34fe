/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Facts that GCC has no hook for, and states only in the macros of single back ends. A target
   that is not named here gets the plain answer. */
#include "plugin/import/state.h"

int32_t target_stack_bias()
{
#ifdef SPARC_STACK_BIAS
    return SPARC_STACK_BIAS;
#else
    return 0;
#endif
}

uint32_t target_red_zone()
{
#if defined(RED_ZONE_SIZE) && defined(TARGET_64BIT_MS_ABI)
    return TARGET_RED_ZONE && !TARGET_64BIT_MS_ABI ? RED_ZONE_SIZE : 0;
#elif defined(RS6000_SAVE_AREA)
    if (DEFAULT_ABI == ABI_V4)
        return 0;
    return TARGET_32BIT ? 220 : 288;
#else
    return 0;
#endif
}

bool target_return_authenticates()
{
#ifdef TARGET_PAUTH
    return epilogue_completed && TARGET_PAUTH && aarch64_return_address_signing_enabled();
#else
    return false;
#endif
}

bool target_spreads_vectors()
{
#ifdef TARGET_SVE
    return TARGET_SVE && evaluate(poly_int64(BYTES_PER_SVE_VECTOR)) == 16 * (VECTOR_LENGTH + 1);
#else
    return false;
#endif
}

bool target_ignores_nans()
{
#if defined(TARGET_IEEE_FP) && defined(TARGET_64BIT_MS_ABI)
    return !TARGET_IEEE_FP;
#else
    return false;
#endif
}

bool target_relates_mode(machine_mode mode)
{
#ifdef HAVE_CCGZmode
    return mode != CCGZmode;
#else
    return mode != VOIDmode;
#endif
}

uint16_t target_register_size(unsigned number)
{
#if defined(RISCV_STACK_ALIGN) && defined(FRM_REGNUM)
    return IN_RANGE(number, VL_REGNUM, FRM_REGNUM) ? 4 : 0;
#else
    (void)number;
    return 0;
#endif
}

int target_widest_element()
{
#ifdef TARGET_VECTOR_ELEN_64
    return TARGET_VECTOR && !TARGET_VECTOR_ELEN_64 ? 32 : 0;
#else
    return 0;
#endif
}

bool target_has_exact_save_routines()
{
#ifdef RISCV_STACK_ALIGN
    return TARGET_SAVE_RESTORE && TARGET_RVE && HAS_EXACT_RVE_ROUTINES;
#else
    return false;
#endif
}

uint16_t target_register_flags(unsigned number)
{
    bool is_stacked = false;
    bool is_converting = false;
    bool is_zero = false;
#if defined(STACK_REGS)
    is_stacked = is_converting = IN_RANGE(number, FIRST_STACK_REG, LAST_STACK_REG);
#elif defined(RS6000_SAVE_AREA)
    is_converting = FP_REGNO_P(number);
#elif defined(SPARC_STACK_BIAS) || defined(MIPS_STACK_ALIGN) || defined(RISCV_STACK_ALIGN) ||      \
    defined(LARCH_STACK_ALIGN)
    is_zero = number == 0;
#endif
    (void)number;
    return (is_stacked ? MIR_REGISTER_STACK : 0) | (is_converting ? MIR_REGISTER_FLOAT : 0) |
           (is_zero ? MIR_REGISTER_ZERO : 0) |
           (points_into_shadow_stack(number) ? MIR_REGISTER_SHADOW : 0);
}
