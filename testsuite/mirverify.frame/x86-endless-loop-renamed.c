/* Since GCC 16, x86 saves registers separately too. -funroll-loops brings the renaming with it. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2 -funroll-loops -fexceptions" } */
/* { dg-require-gcc 16 } */
/* { dg-finding dwarf2 cfi-match "do not say where the caller's" } */
#include "endless-loop-renamed.c"
