/* { dg-do compile { target aarch64-*-* } } */
/* { dg-options "-O2 -march=armv8.2-a+sve -fstack-clash-protection" } */

extern void fill(void *, void *);

/* The frame is probed by a loop that takes its size. */
void scalable(void)
{
    __SVInt32_t lanes;
    char room[140000];
    fill(&lanes, room);
}

/* The prologue uses the register of a variable that was never set. */
long unset(int index)
{
    register long scratch __asm__("x12");
    volatile long row[900];
    row[index] = 1;
    scratch += 2;
    return scratch;
}
