/* AVX-512 comparisons give a bit for each element, and later insns are masked by them. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O3 -march=skylake-avx512 -mprefer-vector-width=512" } */

void clamp(float *restrict out, const float *in, const float *limits)
{
    for (int i = 0; i < 64; i++)
        if (in[i] > limits[i])
            out[i] = in[i];
}

void choose(unsigned *restrict out, const unsigned *left, const unsigned *right)
{
    for (int i = 0; i < 64; i++)
        out[i] = left[i] < right[i] && (right[i] & left[i]) ? left[i] - right[i] : right[i];
}
