/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The ABI may pass a value in a pair of registers that the allocator would not choose.
   { dg-do compile { target aarch64*-*-* } }
   { dg-options "-O0" }
   { dg-dump captures } */
struct pair {
    long first, second;
};

void take(int, struct pair);

void give(struct pair *p)
{
    take(1, *p);
}

/* { dg-final { scan-mir-not reload {bad-register-mode} } } */
