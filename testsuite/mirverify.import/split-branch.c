/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The two halves of a C6X branch, and of a pipelined load, are one insn again.
   { dg-do compile { target tic6x-*-* } }
   { dg-options "-O2 -march=c674x" }
   { dg-dump captures } */
int total(const int *p, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += p[i];
    return sum;
}

/* { dg-final { scan-mir final {jump_insn .*real_ret.* \(return\)} } }
   { dg-final { scan-mir final {insn real_loadsi \(set \S+ \(mem:SI} } }
   { dg-final { scan-mir final {\[note type \(symbol_ref load\)\] \[note cycles 5\]} } }
   { dg-final { scan-mir-not final {SHADOW} } } */
