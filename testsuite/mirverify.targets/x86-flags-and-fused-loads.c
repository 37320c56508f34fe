/* Flags that are pushed whatever they hold, and two volatile loads that become one insn's operands. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -mavx512f" } */

typedef float floats __attribute__((vector_size(64)));

__attribute__((optimize("O0"))) unsigned long long flags(void)
{
    return __builtin_ia32_readeflags_u64();
}

void accumulate(unsigned short mask)
{
    volatile floats total = {0};
    total = __builtin_ia32_addps512_mask(total, total, total, mask, 4);
}
