/* The frame is addressed from a stack pointer that the source has overwritten. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-skipped "the source may assign to the stack pointer" } */
/* { dg-undecided "the source may assign to the stack pointer" } */

register long top __asm__("rsp");
extern void report(void *);

void abandon(void)
{
    report(0);
    top = 4096;
    report(__builtin_return_address(0));
}
