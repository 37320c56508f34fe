/* The split of an unsigned conversion is right only for numbers that fit. */
/* { dg-do compile { target i?86-*-* } } */
/* { dg-options "-O1 -march=pentium4 -mfpmath=sse" } */
/* { dg-undecided "no input was found" } */

unsigned int narrow(double number)
{
    return number;
}
