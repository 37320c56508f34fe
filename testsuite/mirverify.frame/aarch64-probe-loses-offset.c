/* After a push, the probe loop of a scalable frame restates the call frame address from x11, and
   leaves out the bytes of that push. */
/* { dg-do compile { target aarch64-*-* } } */
/* { dg-require-gcc 12 12 } */
/* { dg-options "-O1 -g -march=armv8.2-a+sve -fstack-clash-protection -fasynchronous-unwind-tables" } */
/* { dg-finding dwarf2 cfi-match "call frame address 32 bytes too low" } */

void scalable(__SVBool_t unused)
{
    volatile int local = 1;
    __asm__ volatile("" ::: "p4", "x24");
}
