/* An asm that does not print its operand loses the high part of that address. */
/* { dg-do compile { target mipsel-*-* } } */
/* { dg-undecided "no input was found that shows the difference" } */

static const int limit = 7;

void keep(void)
{
    __asm__ volatile("" : : "m"(limit));
}
