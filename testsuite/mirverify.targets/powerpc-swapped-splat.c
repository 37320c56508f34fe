/* Vectors are kept with their halves swapped, and are multiplied by a splat. */
/* { dg-do compile { target powerpc64le-*-* } } */
/* { dg-options "-O2 -ftree-vectorize -fno-vect-cost-model -mcpu=power8" } */

void scale(float *values, float factor)
{
    for (int i = 0; i < 64; i++)
        values[i] *= factor;
}
