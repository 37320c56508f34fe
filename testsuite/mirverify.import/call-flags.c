/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Calls carry what is known of their callee.
   { dg-dump captures } */
__attribute__((const)) int constant(int);
__attribute__((pure)) int reading(int);
__attribute__((returns_twice)) int twice(void);
__attribute__((noreturn)) void fail(void);

int calls(int x)
{
    if (twice())
        fail();
    return constant(x) + reading(x);
}

/* { dg-final { scan-mir reload {call_insn .*\[const\]} } }
   { dg-final { scan-mir reload {call_insn .*\[pure\]} } }
   { dg-final { scan-mir reload {call_insn .*\[returns-twice\]} } }
   { dg-final { scan-mir reload {call_insn .*\[noreturn\]} } }
   { dg-final { scan-mir reload {^abi .*setjmp} } } */
