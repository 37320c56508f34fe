/* A store into a large frame is scheduled above the second step of the prologue. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 10 12 } */
/* { dg-options "-O2 -fno-omit-frame-pointer" } */
/* { dg-finding sched2 frame-bounds "beyond the stack pointer" } */

void fill(int *, int *);
#define BUSY __asm__ volatile("" : : : "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11")

void repeat(int count)
{
    int first[20000], second[20000];
    for (int i = 0; i < count; i++) {
        fill(first, second);
        BUSY;
    }
}
