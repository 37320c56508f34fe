/* th.ipush takes 72 bytes, and the prologue reckons with 64. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 14 16 } */
/* { dg-options "-O2 -march=rv32imac_xtheadint -mabi=ilp32 -fno-asynchronous-unwind-tables -fno-unwind-tables" } */
/* { dg-finding pro_and_epilogue call-align "8 bytes past a 16-byte boundary" } */

extern void work(void);

__attribute__((interrupt)) void handle(void)
{
    work();
}
