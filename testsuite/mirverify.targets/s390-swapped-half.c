/* The split of a 16-bit swap keeps 32 bits in a pseudo of 16. */
/* { dg-do compile { target s390x-*-* } } */
/* { dg-options "-O2 -march=z15" } */
/* { dg-undecided "no input was found" } */

unsigned short swap_sum(unsigned short a, unsigned short b)
{
    return __builtin_bswap16(a + b);
}
