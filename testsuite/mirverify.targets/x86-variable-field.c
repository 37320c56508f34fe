/* A field whose width is in a register becomes a mask once that width is known. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -mbmi2 -fno-tree-ter" } */
/* { dg-require-compiler x86-64 } */
/* { dg-undecided "the pass rewrites an opaque operation" } */

unsigned int low_bit(unsigned int bits)
{
    return __builtin_ia32_bzhi_si(bits, 257);
}
