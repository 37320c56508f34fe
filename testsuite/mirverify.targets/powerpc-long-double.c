/* Conversions to and from IBM's long double are moves, and splits delete those that do nothing. */
/* { dg-do compile { target powerpc*-*-* } } */

extern void take(long double);

double narrowed(long double value)
{
    return value;
}

void widened(double a, double b)
{
    take(a * b);
}
