/* The routine that saves the registers has no unwind directives. */
/* { dg-do compile { target tic6x-*-* } } */
/* { dg-options "-Os -g -march=c674x" } */
/* { dg-finding dwarf2 cfi-match } */

extern int next(void);

int many(void)
{
    int result = next();
    __asm__ volatile("" : : : "A10", "A11", "A12", "A13", "A14", "A15");
    __asm__ volatile("" : : : "B10", "B11", "B12", "B13");
    return result;
}
