/* Variadic registers are saved just beyond the locals. That is no overrun by the source, and does
   not excuse a difference. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-require-gcc 12 12 } */
/* { dg-options "-O1" } */
/* { dg-inject mach delete-insn seed=1 } */
/* { dg-finding mach store "loses the store" } */

extern int consume(__builtin_va_list);

int forward(int first, ...)
{
    __builtin_va_list rest;
    __builtin_va_start(rest, first);
    return consume(rest);
}
