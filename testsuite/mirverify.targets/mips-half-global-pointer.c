/* Only half of the global pointer is restored after the first call. */
/* { dg-do compile { target mipsel-*-* } } */
/* { dg-inject split3 half-move seed=2 } */
/* { dg-finding split3 call-argument "in gp" } */

extern void first(void);
extern void second(void) __attribute__((noreturn));

void both(void)
{
    first();
    second();
}
