/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Scalable sizes are evaluated at 256 bits, and a call preserves 8 bytes of v8.
   { dg-do compile { target aarch64*-*-* } }
   { dg-options "-O3 -march=armv8.2-a+sve" }
   { dg-dump captures } */
void count_down(int *restrict out, const int *restrict in, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = in[n - i] + i;
}

/* { dg-final { scan-mir reload {^machine .*vector-length=1} } }
   { dg-final { scan-mir reload {^mode VNx4SI vector 32 256 SI} } }
   { dg-final { scan-mir reload {\(const_vector:VNx4SI 0 1 2 3 4 5 6 7\)} } }
   { dg-final { scan-mir reload {^convention 0 .*\$v8=8 } } } */
