/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A conditionally executed insn has a predicate.
   { dg-do compile { target arm*-*-* } }
   { dg-options "-O2 -marm" }
   { dg-dump captures } */
void update(int *p, int x)
{
    if (x > 3)
        *p = x;
}

/* { dg-final { scan-mir final {: if \(gt \$cc:CC 0\) insn .*\(set \(mem:SI} } } */
