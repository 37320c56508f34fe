/* A landing pad is reached from hot and cold code. Partitioning adds a jump to it without counting
   the use of its label, which does no harm in cfglayout mode. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -fexceptions -freorder-blocks-and-partition" } */

extern void release(int *);
extern void work(void);
extern void complain(void) __attribute__((cold));

void guarded(int failed)
{
    int held __attribute__((cleanup(release))) = 0;
    if (failed)
        complain();
    work();
}
