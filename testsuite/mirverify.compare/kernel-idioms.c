/* Sound changes to code in the style of the Linux kernel. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-Os -m32 -mregparm=3 -mpreferred-stack-boundary=2 -fno-pic" } */

register unsigned long stack_pointer __asm__("esp");
extern void fill(int *);
extern int use(int, int, int);

/* A peephole makes room for the local by pushing a register. */
int filled_by_callee(void)
{
    int value;
    fill(&value);
    return value;
}

/* An asm that calls says so by naming the stack pointer as an output. */
int calls_in_asm(int a, int b, int c)
{
    __asm__ volatile("" : "+r"(stack_pointer) : : "eax", "ebx", "ecx", "edx", "esi", "edi");
    return use(a, b, c) + a + b + c;
}
