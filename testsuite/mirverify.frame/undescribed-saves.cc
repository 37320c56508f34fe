// SPDX-License-Identifier: GPL-3.0-or-later
// A fault in GCC: the registers that the routines of -mcall-ms2sysv-xlogues save have no unwind
// directives. An exception that passes through `middle` loses rbx, and the program exits with 1.
// { dg-do compile { target x86_64-*-* } }
// { dg-options "-O2 -mcall-ms2sysv-xlogues" }
// { dg-finding dwarf2 cfi-match "do not say where the caller's" }
__attribute__((noipa)) void fail()
{
    throw 1;
}
__attribute__((noipa, ms_abi)) void middle()
{
    asm volatile("xor %%ebx, %%ebx" ::: "rbx");
    fail();
}
__attribute__((noipa)) long keep(long value)
{
    try {
        middle();
    } catch (int) {
        return value;
    }
    return 0;
}
int main()
{
    return keep(42) != 42;
}
