/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A section anchor has its block as its base, and the machine says what CLZ makes of zero.
   { dg-do compile { target aarch64-*-* } }
   { dg-dump captures } */
static int first, second;

int anchors(int x)
{
    return first++ + second++ + __builtin_clz(x);
}

/* { dg-final { scan-mir reload {^symbol \*\.LANCHOR0 anchor base=\*block\.\w+ size=8 align=4$} } }
   { dg-final { scan-mir reload {^machine .* clz4=32 clz8=64} } } */
