/* A realigning prologue copies the return address through the wrong register. */
/* { dg-do compile { target i?86-*-* } } */
/* { dg-inject barriers wrong-register seed=3 } */
/* { dg-finding barriers call-argument } */

extern void leave(int status) __attribute__((noreturn));

int main(void)
{
    leave(3);
}
