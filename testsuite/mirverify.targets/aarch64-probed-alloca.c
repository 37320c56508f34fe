/* The size of an alloca is masked out of a register whose upper half is undefined. */
/* { dg-do compile { target aarch64-*-* } } */
/* { dg-require-compiler aarch64-16 } */
/* { dg-options "-O1 -fstack-clash-protection" } */

void fill(void *);

void allocate(unsigned int count)
{
    fill(__builtin_alloca(count * 8UL));
}
