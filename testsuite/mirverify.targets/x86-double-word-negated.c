/* GCC 10 splits this into neg, adc and neg. The first neg's pattern describes only the zero flag, and adc reads the carry. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2" } */

__int128 opposite(__int128 value) { return -value; }
