/* With 32-bit pointers and 64-bit addresses, the extension of a symbol is the symbol. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -mx32 -maddress-mode=long -fPIC -fsanitize=null" } */
/* { dg-undecided "the capture lacks a fact that the proof needs" } */

int follow(const int *pointer)
{
    return *pointer;
}
