/* Block reordering copies a vzeroupper, and GCC forgets that the copy calls nothing. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -mavx" } */

int dispatch(int which)
{
    static void *const places[] = {&&first, &&second};
    goto *places[which];
first:
    return 4;
second:
    return 9;
}
