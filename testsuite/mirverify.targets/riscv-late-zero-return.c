/* A late pass merges a zero result into cm.popret, and emits the return as a plain insn. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 16 } */
/* { dg-options "-Os -march=rv32imac_zcmp -mabi=ilp32" } */

extern int fill(char *);

int check(void)
{
    char text[64];
    int first = fill(text);
    if (fill(text) != first)
        __builtin_abort();
    return 0;
}
