/* A local of a large frame is read through a register of its own, and the scheduler moves that load
   past the release of the frame. */
/* { dg-do compile { target powerpc64le-*-* } } */
/* { dg-finding sched2 frame-bounds "loads from" } */

extern void fill(int *, int *);
extern void step(void);

int spacious(void)
{
    int large[20000];
    int small[200];
    for (int i = 1; i < 200; i++) {
        large[i * 100] = large[i * 99] + i;
        small[i] = small[i - 1] + large[i];
        step();
    }
    return large[7] + small[1];
}
