/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Code that runs into __builtin_unreachable ends at a barrier, with no edge.
   { dg-dump captures } */
void stop(void);

int positive(int x)
{
    if (x <= 0) {
        stop();
        __builtin_unreachable();
    }
    return x;
}

/* { dg-final { scan-mir reload {call_insn .*\n  successors$} } }
   { dg-final { scan-mir-not reload {noreturn} } } */
