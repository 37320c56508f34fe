/* A float in an AltiVec register is held as a double, so a splitter deletes its widening. */
/* { dg-do compile { target powerpc64le-*-* } } */
/* { dg-options "-O2" } */
/* { dg-undecided "the pass rewrites an opaque operation" } */

extern void use(void);

void watch(const float *level, const double *limit)
{
    register float narrow __asm__("v5") = *level;
    __asm__("" : "+v"(narrow));
    register double wide __asm__("v5") = narrow;
    __asm__("" : "+v"(wide));
    if (wide != *limit)
        use();
}
