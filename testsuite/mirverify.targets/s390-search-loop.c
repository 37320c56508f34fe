/* An unrolled loop with two exits gets a counter that is worked out before its peeled turn. */
/* { dg-do compile { target s390x-*-* } } */
/* { dg-options "-O2 -march=z13" } */

long last_set(const long *words, int count)
{
    for (long i = count - 1; i >= 0; i--)
        if (words[i])
            return i;
    return -1;
}
