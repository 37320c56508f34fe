/* Each saved vector register is described from the stack pointer, which then moves for the next. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 16 16 } */
/* { dg-options "-O2 -march=rv64gcv" } */
/* { dg-finding dwarf2 cfi-match "look for the caller's .v1 in a place" } */

extern void work(void);

__attribute__((riscv_vector_cc)) void keep(void)
{
    work();
}
