/* A local is written only by an asm that clobbers memory, so a store before the asm is dead. */
/* { dg-do compile { target s390x-*-* } } */
/* { dg-options "-O2 -ftrivial-auto-var-init=zero" } */
/* { dg-require-gcc 12 } */

unsigned long mask_interrupts(void)
{
    unsigned long mask;
    __asm__ volatile("stnsm %0,0xfc" : "=Q"(mask) : : "memory");
    return mask;
}
