/* The description says that the factors of a complex product commute, though the second is
   conjugated. The allocator swaps them to read the first from memory. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-require-gcc 12 12 } */
/* { dg-options "-O2 -mavx512fp16 -mavx512vl" } */
/* { dg-finding reload result } */

#include <immintrin.h>

__m128h add_product(__m128h sum, const __m128h *plain, __m128h conjugated, __mmask8 mask)
{
    return _mm_mask3_fcmadd_pch(*plain, conjugated, sum, mask);
}
