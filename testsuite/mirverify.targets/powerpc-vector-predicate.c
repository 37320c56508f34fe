/* The condition field that a predicate on floats sets is an ordinary one, whose test may be reversed. */
/* { dg-do compile { target powerpc64le-*-* } } */

#include <altivec.h>

void differ(void) __attribute__((noreturn));

void require_equal(vector float a, vector float b)
{
    if (!vec_all_eq(a, b))
        differ();
}
