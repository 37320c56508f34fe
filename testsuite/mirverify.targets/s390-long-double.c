/* The patterns that split a long double spell out subregs that GCC would not let a pass make. */
/* { dg-do compile { target s390x-*-* } } */
/* { dg-options "-O2 -march=z14" } */

long whole_part(long double value)
{
    return (long)value;
}
