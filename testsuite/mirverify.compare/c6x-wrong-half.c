/* Big-endian C6X keeps the low word of a pair in the first register. Copy propagation takes it for
   the second, so both halves of an argument come from one register. */
/* { dg-do compile { target tic6x-*-* } } */
/* { dg-options "-O2 -mbig-endian" } */
/* { dg-finding cprop_hardreg call-argument "argument in B4" } */

double scaled(double a, double b)
{
    return a * (b - a) + b;
}
