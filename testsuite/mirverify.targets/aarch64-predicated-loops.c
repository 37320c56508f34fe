/* SVE loops whose predicates are combined, compared and spread over partial vectors. */
/* { dg-do compile { target aarch64-*-* } } */
/* { dg-options "-O3 -march=armv9-a -mautovec-preference=sve-only" } */
/* { dg-require-gcc 16 } */
/* { dg-verdict only-tested aarch64-16 } */

void clamp(float *restrict out, const float *in, const float *limits, int count)
{
    for (int i = 0; i < count; i++)
        if (in[i] > limits[i])
            out[i] = in[i] * limits[i] + 1;
}

void widen(long *restrict out, const unsigned char *in, const short *scale, int count)
{
    for (int i = 0; i < count; i++)
        out[i] += in[i] * scale[i];
}

void choose(int *restrict out, const int *left, const int *right, int count)
{
    for (int i = 0; i < count; i++)
        out[i] = left[i] < right[i] && right[i] != 3 ? left[i] - right[i] : right[i];
}
