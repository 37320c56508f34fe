/* Passes that rely on what an insn does: the zeros above a mask of signs, and the count that a
   shift of a double word ignores. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2" } */

#include <emmintrin.h>

unsigned int inverted_signs(__m128i bytes)
{
    return (unsigned short)~_mm_movemask_epi8(bytes);
}

unsigned __int128 shift_by_truth(unsigned __int128 value, unsigned __int128 test)
{
    return value << (-(unsigned long)(test != 0) & 127);
}
