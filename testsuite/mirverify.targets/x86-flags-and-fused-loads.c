/* Flags that are pushed whatever they hold, and two volatile loads that become one insn's operands. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -mavx512f" } */
/* { dg-undecided "the pass rewrites a volatile operation" conda-16.2.0 x86-64-16 } */

#include <immintrin.h>

__attribute__((optimize("O0"))) unsigned long long flags(void)
{
    return __builtin_ia32_readeflags_u64();
}

void accumulate(unsigned short mask)
{
    volatile __m512 total = {0};
    total = _mm512_mask_add_ps(total, mask, total, total);
}
