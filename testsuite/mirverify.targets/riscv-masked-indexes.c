/* The indexes of a gather are computed at VLMAX, from a load that leaves their tail undefined. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 14 } */
/* { dg-options "-O3 -march=rv64gcv_zvbb" } */

void look_up(short *restrict out, const int *restrict table, const unsigned char *at, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = (short)(table[at[i] & 63] >> 2);
}
