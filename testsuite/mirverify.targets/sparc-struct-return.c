/* The function steps its return address over the size word, if the caller has put one there. */
/* { dg-do compile { target sparc64-*-* } } */
/* { dg-options "-O2 -m32 -mstd-struct-return" } */

struct triple {
    int a, b, c;
};

extern void fill(struct triple *);

struct triple made(void)
{
    struct triple result;
    fill(&result);
    return result;
}
