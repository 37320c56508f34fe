/* The stack pointer moves by a constant before the setjmp. A pointer is spilled with that allowed
   for, and reloaded after the longjmp without. */
/* { dg-do compile { target tic6x-*-* } } */
/* { dg-options "-O2 -march=c674x" } */
/* { dg-finding reload call-argument } */

extern void *buffer[5];
extern void use(char *);
extern void leave(void) __attribute__((noreturn));

void resume(void)
{
    char *room = __builtin_alloca(24);
    if (__builtin_setjmp(buffer)) {
        use(room);
        __builtin_abort();
    }
    leave();
}
