/* An asm that does not print its operand loses the high part of that address. */
/* { dg-do compile { target mipsel-*-* } } */
/* { dg-undecided "the pass rewrites an opaque operation" } */

static const int limit = 7;

void keep(void)
{
    __asm__ volatile("" : : "m"(limit));
}
