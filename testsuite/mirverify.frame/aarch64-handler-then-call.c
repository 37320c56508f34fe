/* The handler replaces the saved return address before the stack protector may make its call. */
/* { dg-do compile { target aarch64*-*-* } } */
/* { dg-options "-O2 -g -fstack-protector-all" } */
/* { dg-undecided "the pass rewrites a computed jump" aarch64-16 } */

void prepare(void);

void resume(void *handler)
{
    prepare();
    __builtin_eh_return(0, handler);
}
