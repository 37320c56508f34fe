/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An asm goto falls through, and branches to each of its labels.
   { dg-dump captures } */
int probe(int x)
{
    asm goto("" : : "r"(x) : : low, high);
    return 1;
low:
    return 20;
high:
    return 300;
}

/* { dg-final { scan-mir final {jump_insn asm \(asm_volatile "" \S+ L\d+ L\d+\)} } }
   { dg-final { scan-mir final {^  successors fallthrough bb\d+, branch bb\d+, branch bb\d+$} } } */
