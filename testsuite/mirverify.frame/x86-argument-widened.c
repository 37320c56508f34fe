/* The first word of the argument is widened by a paradoxical subreg, which reads a second register
   that holds nothing. That counts whether or not the insn's operands were imported. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -fno-split-wide-types" } */
/* { dg-plugin from=expand disable=value } */

typedef short lanes __attribute__((vector_size(16)));

union both {
    lanes vector;
    short elements[8];
};

lanes same(union both given, const lanes *wanted)
{
    return given.vector == *wanted;
}
