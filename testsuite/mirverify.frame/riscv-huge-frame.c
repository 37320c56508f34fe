/* The prologue makes no room for an array of this size. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-finding pro_and_epilogue frame-bounds "stores" } */
/* { dg-require-gcc 12 12 } */

extern void fill(char *);

int vast(void)
{
    char space[1L << 40];
    space[0] = 1;
    fill(space);
    return 0;
}
