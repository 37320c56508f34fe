/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each symbol has its size, alignment and flags, and an alias has its target as its base.
   { dg-do compile { target x86_64-*-* } }
   { dg-options "-O2 -fno-pie" }
   { dg-dump captures } */
int counter;
extern int other_name __attribute__((alias("counter")));
extern int optional __attribute__((weak));
extern const short table[5];

double symbols(int i, double x)
{
    other_name = optional;
    return counter + table[i] + x * 1.5;
}

/* { dg-final { scan-mir reload {^symbol other_name base=counter size=4 align=4$} } }
   { dg-final { scan-mir reload {^symbol optional weak size=4 align=4$} } }
   { dg-final { scan-mir reload {^symbol table readonly size=10 align=\d+$} } }
   { dg-final { scan-mir reload {^symbol \*\.LC0 readonly size=8 align=8$} } }
   { dg-final { scan-mir reload {\(mem:SI \(symbol_ref:DI other_name\) no-trap .*extent=4 align=4} } }
   { dg-final { scan-mir-not reload {^licences .*no-nans} } } */
