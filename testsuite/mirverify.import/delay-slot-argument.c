/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A slot may set the argument of the call that it follows.
   { dg-do compile { target mips*-*-* sparc*-*-* } }
   { dg-dump captures } */
int callee(int);

int caller(void)
{
    return callee(42) + 1;
}

/* { dg-final { scan-mir final {call_insn .*\[issue\].*\n  then .*\(set \S+ 42\).*\n  then transfer} } }
   { dg-final { scan-mir final {^properties .*packetized} } }
   { dg-final { scan-mir-not reload {packetized} } } */
