/* A split inherits the excuse of the insn that it replaces, and other insns are still judged. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2" } */
/* { dg-plugin disable=value } */
/* { dg-inject split2 undef-use function=drain } */
/* { dg-finding split2 undef-use } */
/* { dg-require-gcc 12 } */

#include "undefined-without-location.c"
