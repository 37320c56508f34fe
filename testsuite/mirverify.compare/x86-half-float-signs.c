/* The allocator swaps the factors of a negated product of half-precision numbers. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-require-gcc 12 } */
/* { dg-options "-O2 -mavx512fp16 -mavx512vl" } */

#include <immintrin.h>

__m128h subtract_product(__m128h sum, const __m128h *factor, __m128h other, __mmask8 mask)
{
    return _mm_mask3_fnmadd_ph(*factor, other, sum, mask);
}
