/* The vector registers are restored through a copy of the stack pointer, and the scheduler moves
   some of those loads past the release of their slots. */
/* { dg-do compile { target aarch64-*-* } } */
/* { dg-options "-O2 -march=armv8.2-a+sve -mbig-endian -fno-dce" } */
/* { dg-finding sched2 frame-bounds "loads from" } */
/* { dg-skipped "a saved value may or may not be given back" } */

extern void ordinary(void);

void scalable(__SVFloat32_t unused)
{
    ordinary();
}
