/* The jump is issued before the load of its target has finished. */
/* { dg-do compile { target tic6x-*-* } } */
/* { dg-options "-O2 -march=c674x -fno-omit-frame-pointer" } */
/* { dg-finding mach late-result } */

extern void *buffer[5];

void leave(void)
{
    __builtin_longjmp(buffer, 1);
}
