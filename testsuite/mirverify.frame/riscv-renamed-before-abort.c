/* The epilogue's stack tie names s0, so register renaming takes it to be saved, and uses it on the
   path that ends in abort. If the call before abort throws, the caller gets a wrong s0. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 12 16 } */
/* { dg-options "-O2 -fexceptions -frename-registers" } */
/* { dg-plugin disable=value } */
/* { dg-finding dwarf2 cfi-match "where the caller's .s0 is saved" } */

extern volatile long a, b, c, d, e, f;
extern int measure(long *);
extern void complain(void);

void checked(void)
{
    long local[4];
    if (measure(local)) {
        a = b, c = d, e = f;
        complain();
        __builtin_abort();
    }
}
