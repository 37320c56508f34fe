/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An asm's outputs are told apart, and its ties and early clobbers are recorded.
   { dg-dump captures } */
int mix(int x, int y)
{
    int scratch;
    asm("" : "+r"(x), "=&r"(scratch) : "r"(y) : "memory");
    return x - scratch;
}

/* { dg-final { scan-mir reload {insn asm .*number=1.*\(clobber \(mem:BLK} } }
   { dg-final { scan-mir reload {insn asm .*\(def,early-clobber\).*\(tied\)\] \[fits yy&yn0\]} } } */
