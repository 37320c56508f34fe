/* A predicate of all ones for bytes is replaced by one for doubles. */
/* { dg-do compile { target aarch64-*-* } } */
/* { dg-options "-O2 -ftree-vectorize -fno-trapping-math -march=armv8.2-a+sve" } */

void convert_chosen(double *restrict out, const long *restrict in, const long *restrict chosen,
                    int count)
{
    for (int i = 0; i < count; i++)
        out[i] = chosen[i] ? (double)in[i] : 2.0;
}
