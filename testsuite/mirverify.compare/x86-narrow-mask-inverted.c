/* GCC 12 inverts a comparison of four lanes instead of its mask, whose upper bits then stay clear.
   { dg-do compile { target x86_64-*-* } }
   { dg-options "-O2 -mavx512vl -mavx512dq" }
   { dg-require-compiler x86-64 }
   { dg-finding split1 result "result in ax" } */
typedef int four __attribute__((vector_size(16)));

unsigned char not_below(four a, four b)
{
    return ~__builtin_ia32_cmpd128_mask(a, b, 1, 255);
}
