/* Doubles move between the register files a word at a time. */
/* { dg-do compile { target mipsel-*-* } } */

long long bits_of(double a, double b)
{
    union {
        double real;
        long long bits;
    } sum = {a + b};
    return a == 0 ? 0 : sum.bits;
}
