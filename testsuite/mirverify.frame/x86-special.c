/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Frames and conventions that only x86 has. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -mcall-ms2sysv-xlogues -fno-asynchronous-unwind-tables" } */
void use(void *pointer);

__attribute__((ms_abi)) int calls_other_abi(int value)
{
    use(&value);
    return value;
}

__attribute__((naked)) void bare(void)
{
    __asm__("ret");
}

register unsigned long stack_pointer __asm__("rsp");

void calls_from_asm(void)
{
    __asm__ volatile("call use" : "+r"(stack_pointer) : : "rbx", "memory");
}

void resumes(long shift, void *landing)
{
    if (shift)
        __builtin_eh_return(shift, landing);
}
