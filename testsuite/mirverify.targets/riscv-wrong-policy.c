/* The accumulator of a sum has to keep its tail, and a damaged vsetvli makes that agnostic. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 16 } */
/* { dg-options "-O3 -march=rv64gcv" } */
/* { dg-inject vsetvl wrong-policy } */
/* { dg-finding vsetvl vector-config } */

int total(const int *a, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i];
    return sum;
}
