/* A maximum is split into a comparison and a choice, which breaks ties in its own way. */
/* { dg-do compile { target s390x-*-* } } */
/* { dg-options "-O1 -march=z13 -mzvector" } */
/* { dg-undecided "no input was found" } */

#include <vecintrin.h>

__vector double larger(__vector double a, __vector double b)
{
    return vec_max(a, b);
}
