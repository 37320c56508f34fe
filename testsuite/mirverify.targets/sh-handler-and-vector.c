/* An interrupt handler restores its result register, and a vector lies in a floating pair in the
   other order than a double does. */
/* { dg-do compile { target sh4-*-* } } */
/* { dg-options "-O2 -mfsca -funsafe-math-optimizations" } */

extern int serve(void);

__attribute__((interrupt_handler)) int handler(void)
{
    return serve() + 1;
}

float sine(float angle)
{
    return __builtin_sinf(angle);
}
