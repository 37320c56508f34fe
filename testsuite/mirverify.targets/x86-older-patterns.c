/* What GCC 10 and 11 say otherwise than later releases. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O1" } */
/* { dg-verdict only-tested conda-10.3.0 conda-11.1.0 conda-15.1.0 debian-11 } */

/* The pattern of the double shift is wrong for a count of 0, which one path here has. */
typedef unsigned __int128 pair __attribute__((vector_size(32)));

void shift(pair *value)
{
    *value >>= *value != 0;
}

/* The live-in sets are current after the x87 stack pass, and name no stack position. */
extern void abort(void);
volatile double left, right;
volatile float sum, expected;

__attribute__((optimize("O3"))) void add(void)
{
    sum = (float)((long double)left + (long double)right);
    if (sum != expected)
        abort();
}
