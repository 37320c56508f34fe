/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A function need not preserve the registers of its own window, though its callees do.
   { dg-do compile { target sparc64-*-* } }
   { dg-dump captures } */
int callee(int);

int caller(int x)
{
    return callee(x) + x;
}

/* { dg-final { scan-mir final {^arguments \$i0} } }
   { dg-final { scan-mir final {^abi .*stack-bias=2047} } }
   { dg-final { scan-mir final {^convention 1 .*\$l0 } } }
   { dg-final { scan-mir-not final {^convention 0 .*\$l0 } } } */
