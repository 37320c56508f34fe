/* The allocator swaps the operands of a maximum, to tie one to the result. */
/* { dg-do compile { target aarch64-*-* } } */
/* { dg-options "-O1 -march=armv9-a+sme2" } */
/* { dg-require-gcc 16 } */
#include <arm_sve.h>

svfloat64_t bound(svfloat64_t low, svfloat64_t value, svfloat64_t high) __arm_streaming
{
    return svclamp(value, low, high);
}
