/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Accesses say whether they are to a spill slot, a private local or a constant.
   { dg-do compile { target x86_64-*-* } }
   { dg-options "-O2 -mno-red-zone -fno-ipa-ra" }
   { dg-dump captures } */
void call(void);
extern int pair[2];

double facts(double x, int i)
{
    volatile int private[4];
    private[2] = i; /* Before GCC 12, a variable index counts as taking the address. */
    call();
    return x * 1.5 + private[1] + pair[2];
}

/* { dg-final { scan-mir reload {\(mem:DF .* spill} } }
   { dg-final { scan-mir reload {\(mem:SI .* volatile local .*offset=4} } }
   { dg-final { scan-mir reload {\(mem:SI .* outside .*offset=8} } }
   { dg-final { scan-mir reload {^datum .* DF \(const_bits:DF 4609434218613702656\)} } }
   { dg-final { scan-mir reload {^eliminate \$frame \$sp \d+} } } */
