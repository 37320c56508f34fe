/* An interrupt thread saves nothing. */
/* { dg-do compile { target m68k-*-* } } */
/* { dg-options "-O2 -mcpu=fidoa" } */

extern int next(void);
extern void use(int, int);

__attribute__((interrupt_thread)) void thread(void)
{
    int first = next();
    use(first, next());
}
