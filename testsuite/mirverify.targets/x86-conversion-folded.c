/* A conversion that is out of range is folded to the nearest integer. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-require-compiler conda-16.2.0 x86-64-16 } */
/* { dg-options "-O2 -w" } */
/* { dg-undecided "no input was found" } */

void take(short);

void overflow(void)
{
    take(-4294967294.0);
}
