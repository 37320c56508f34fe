/* A pair of registers is saved with its high word first, and the source itself overwrites a save. */
/* { dg-do compile { target tic6x-*-* } } */
/* { dg-options "-O2 -g -march=c674x -mbig-endian" } */

extern void use(int, int);

void twice(int a, int b)
{
    use(a, b);
    use(a, b);
    use(0, 0);
}

typedef long long unaligned __attribute__((may_alias, aligned(1)));

struct holder {
    _Complex float value __attribute__((aligned(8)));
};

extern void take(struct holder);

void overrun(long long bits)
{
    struct holder held;
    *(unaligned *)((char *)&held + 1) = bits;
    take(held);
}
