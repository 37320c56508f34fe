/* An inverted bit becomes a rotation, which differs for the counts that C leaves undefined. */
/* { dg-do compile { target powerpc64le-*-* } } */
/* { dg-undecided "no input was found" } */

unsigned int without_bit(unsigned int bits, unsigned int index)
{
    return bits & ~(1U << index);
}
