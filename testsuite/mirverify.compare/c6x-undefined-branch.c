/* A branch tests an undefined value, and the return in its shadow tests that value again. */
/* { dg-do compile { target tic6x-*-* } } */
/* { dg-options "-O2 -fprofile-arcs -Wno-shift-count-overflow" } */

extern void notify(void);

void test_missing_bit(long bits)
{
    if ((bits >> 40) & 1)
        notify();
}
