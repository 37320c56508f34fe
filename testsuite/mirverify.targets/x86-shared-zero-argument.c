/* GCC 16 passes a shared zero as a subreg, in a move that no pattern takes until the first split. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2" } */

typedef double pair __attribute__((vector_size(16)));

void take(pair, pair, pair);

void pass_zeros(pair *out)
{
    const pair zero = {0, 0};
    out[0] = zero;
    out[2] = zero;
    take(zero, zero, zero);
}
