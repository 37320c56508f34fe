/* Code that is not position-independent still finds the global offset table, to reach a
   thread-local variable of another module. */
/* { dg-do compile { target sh4-*-* } } */
/* { dg-options "-O2 -fstack-protector-all" } */

extern __thread long depth;

long *where(void)
{
    return &depth;
}
