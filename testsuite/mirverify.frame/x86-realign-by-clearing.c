/* The frame is realigned by clearing the low 16 bits of the stack pointer. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -march=x86-64-v3" } */
/* { dg-require-gcc 11 } */

extern void take(char *, long, long, long, long, long, long);

void page_aligned(void)
{
    char page[64] __attribute__((aligned(65536)));
    take(page, 1, 2, 3, 4, 5, 6);
}
