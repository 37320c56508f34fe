/* A long jump sets the frame pointer, and then reads the stack pointer through it. */
/* { dg-do compile { target alpha*-*-* } } */
/* { dg-options "-O2 -fno-omit-frame-pointer" } */
/* { dg-finding reload branch "computed jump" } */

extern void prepare(void **);

void leave(void)
{
    void *buffer[5];
    prepare(buffer);
    __builtin_longjmp(buffer, 1);
}
