/* The size of the frame passes through the routine that probes it. */
/* { dg-do compile { target i?86-*-* x86_64-*-* } } */
/* { dg-options "-O2 -mstack-arg-probe" } */

extern void fill(char *);

void large(void)
{
    char room[20000];
    fill(room);
}
