/* A call's padding lies where a pure call's arguments were popped from. A peephole may fill it. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-Os -m32 -fno-pic" } */

__attribute__((pure)) extern int differs(int, int, int);
extern int note(int, int);

int padded(int a)
{
    if (differs(a, 2, 4))
        return 1;
    return note(a, 2) + 1;
}
