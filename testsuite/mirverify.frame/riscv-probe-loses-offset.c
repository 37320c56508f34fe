/* The unwind directives of a vector frame's probe loop forget what the prologue took before it. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 16 16 } */
/* { dg-options "-O2 -march=rv64gcv -fstack-clash-protection" } */
/* { dg-finding dwarf2 cfi-match "call frame address .* bytes too low" } */

extern void fill(__rvv_int32m8_t *);

void hold(void)
{
    __rvv_int32m8_t group;
    fill(&group);
}
