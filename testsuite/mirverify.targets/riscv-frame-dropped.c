/* The call that saves registers is removed before a call that never returns. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-options "-O2 -msave-restore" } */

__attribute__((noreturn)) void stop(void);

void give_up(void)
{
    stop();
}
