/* Elements that are taken from vectors by splats and by indexed extracts. */
/* { dg-do compile { target powerpc64le-*-* } } */
/* { dg-options "-O2 -mcpu=power9" } */

typedef short halves __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(16)));

short third(halves all)
{
    return all[2];
}

unsigned char chosen(bytes all, unsigned long index)
{
    return all[index & 15];
}
