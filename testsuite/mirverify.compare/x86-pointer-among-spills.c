/* The first iterations read from below the array, where allocation puts its spill slots. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -fno-tree-vectorize -Wno-array-bounds -Wno-aggressive-loop-optimizations" } */

extern long source[16];
extern int fill(int *);

long underrun(void)
{
    int cells[200];
    long a = source[0], b = source[1], c = source[2], d = source[3], e = source[4], f = source[5],
         g = source[6], h = source[7], i = source[8], j = source[9], k = source[10];
    fill(cells);
    for (int n = 0; n < 150; n++)
        cells[n] = cells[n - 5] * 3;
    return cells[0] ^ (a * b + c * d + e * f + g * h + i * j + k);
}
