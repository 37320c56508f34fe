/* An alloca is read before it is set, through an address that combine no longer rounds. */
/* { dg-do compile { target aarch64-*-* } } */
/* { dg-options "-O2" } */

long first(void)
{
    long *room = __builtin_alloca(sizeof(long));
    return *room;
}
