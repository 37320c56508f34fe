/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each call has its own clobber set: all that a known callee leaves alone is preserved.
   { dg-do compile { target x86_64-*-* } }
   { dg-dump captures } */

static __attribute__((noinline)) int small(int x)
{
    return x + 1;
}

int caller(int x)
{
    return small(x) * x;
}

/* { dg-final { scan-mir reload {^convention [12] .*\$cx .*\$r11} } }
   { dg-final { scan-mir reload {call_insn .*small.*\[convention [12]\]} } } */
