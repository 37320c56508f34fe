/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A debug insn keeps only the registers that it mentions.
   { dg-options "-O2 -g" }
   { dg-dump captures } */
int bound(int x, int y)
{
    int unused = x * 77 + y;
    (void)unused;
    return x + y;
}

/* { dg-final { scan-mir reload {debug_insn debug \(use \$} } }
   { dg-final { scan-mir-not reload {debug_insn .*77} } } */
