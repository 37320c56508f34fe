/* The source itself reads a register variable after an asm has clobbered it. No pass is to blame. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-options "-O2" } */

void lose(const long *from)
{
    register long kept __asm__("s2") = *from;
    __asm__ volatile("" : : : "s2");
    __asm__ volatile("" : : "r"(kept));
}
