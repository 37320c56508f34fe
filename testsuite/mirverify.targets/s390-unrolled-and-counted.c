/* A loop is unrolled eight times and then given a counter, and both loops of a nest get one. */
/* { dg-do compile { target s390x-*-* } } */
/* { dg-options "-O2 -march=z15 -funroll-loops --param=max-unroll-times=8 -fno-tree-vectorize" } */

float grid[64][256];
void tick(void);

void fill(float *values, int count, float with)
{
    float *end = values + count;
    do
        *values++ = with;
    while (values != end);
}

void repeat(void)
{
    for (int pass = 0; pass < 10; pass++) {
#pragma GCC unroll 1
        for (int i = 0; i < 256; i++)
            grid[0][i] += grid[1][i];
        tick();
    }
}
