/* The stack protector's insns find the guard, through the GOT, only once they are split. */
/* { dg-do compile { target arm-*-* } } */
/* { dg-options "-O2 -fPIC -fstack-protector-all" } */

extern void fill(char *);

int guarded(int result)
{
    char room[20];
    fill(room);
    return result;
}
