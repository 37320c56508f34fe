/* Vectorised loops with masks, widening, strides, segments, indexes and reductions. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 14 } */
/* { dg-options "-O3 -march=rv64gcv -mno-strict-align" } */

void choose(int *restrict a, const short *restrict b, int n)
{
    for (int i = 0; i < n; i++)
        a[i] += b[i] > 3 ? b[i] : a[i];
}

long total(const int *a, int n)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i];
    return sum;
}

void pairs(long *restrict out, const long *restrict in, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = in[2 * i] - in[2 * i + 1];
}

void scatter(double *restrict out, const double *restrict in, const long *restrict at, int n)
{
    for (int i = 0; i < n; i++)
        out[at[i]] = __builtin_fma(in[i], in[i], 1);
}

void average(unsigned short *restrict a, const unsigned short *restrict b, int n)
{
    for (int i = 0; i < n; i++)
        a[i] = (a[i] + b[i] + 1) >> 1;
}
