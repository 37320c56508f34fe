/* A structure that came in registers is stored to its home, and that store is dead at a tail call. */
/* { dg-do compile { target sparc64-*-* } } */
/* { dg-options "-Os" } */

struct triple {
    int x, y, z;
};

int total(int, int, int, struct triple);

int spread(struct triple all, int a, int b, int c)
{
    return total(a, b, c, all);
}
