/* Vector registers are saved by a routine whose RTL names the wrong base register. */
/* { dg-do compile { target powerpc-*-* } } */
/* { dg-options "-Os -mcpu=power7" } */

extern void other(int *);

void keeps_vectors(int *count)
{
    __asm__ volatile("" : : : "v26", "v27", "v28", "v29", "v30", "v31");
    while (*count)
        other(count);
}
