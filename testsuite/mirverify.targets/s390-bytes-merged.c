/* Copies of single bytes are merged, though the source and the destination may overlap. */
/* { dg-do compile { target s390x-*-* } } */
/* { dg-options "-O2" } */
/* { dg-undecided "the difference needs an overlap" } */

void load_header(char *to, const char *from)
{
    __builtin_memcpy(to + 8, from + 2, 1);
    __builtin_memcpy(to + 9, from + 3, 1);
}
