/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The register file belongs to the function.
   { dg-do compile { target x86_64-*-* } }
   { dg-dump captures } */
typedef int wide __attribute__((vector_size(32)));

__attribute__((target("avx2"))) void twice(wide *p)
{
    *p += *p;
}

int plain(int x)
{
    return x;
}

/* { dg-final { scan-mir reload {^registers 32: xmm0 } } }
   { dg-final { scan-mir reload {^registers 16: xmm0 } } } */
