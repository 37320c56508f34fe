/* Speculation tracking masks the stack pointer with a register that is always all ones. */
/* { dg-do compile { target aarch64-*-* } } */
/* { dg-options "-O1 -mtrack-speculation" } */

extern int consume(void *);

int spacious(int size)
{
    return consume(__builtin_alloca(size));
}
