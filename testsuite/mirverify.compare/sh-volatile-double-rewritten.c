/* GCC 12 loads a double from the top of the stack by a pop, and pushes that word back. */
/* { dg-do compile { target sh4-*-* } } */
/* { dg-options "-O2 -m4" } */
/* { dg-finding split2 volatile "adds a volatile store" } */

double through_memory(double value)
{
    volatile double copy = value;
    return copy;
}
