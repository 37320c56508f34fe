/* A spill slot lies at the argument pointer, four bytes below the arguments of a tail call. */
/* { dg-do compile { target arm*-*-* } } */
/* { dg-options "-O2 -marm -fPIC" } */

char first[32];

void fill(void)
{
    for (int i = 0; i < 32; i++)
        first[i] = -1;
}
