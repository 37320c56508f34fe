/* A volatile long double is stored in two pieces, which leave out its padding. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-Os" } */

void clear(volatile long double *pair)
{
    pair[0] = 0;
    pair[1] = 0;
}
