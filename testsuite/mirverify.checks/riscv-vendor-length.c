/* The vsetvli for one of SiFive's insns asks for a length of 0, and not for the argument. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 16 16 } */
/* { dg-options "-O2 -march=rv64gcv_xsfvqmaccdod" } */
/* { dg-finding vsetvl vector-config "another vector length" } */

#pragma riscv intrinsic "vector"

vint32m1_t accumulate(vint32m1_t sum, vint8m1_t left, vint8m1_t right, unsigned long n)
{
    return __riscv_sf_vqmacc_2x8x2_i32m1(sum, left, right, n);
}
