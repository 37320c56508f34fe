/* Two fault-only-first loads share one vsetvli, and a store of unknown length goes to a small array. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 16 } */
/* { dg-options "-O2 -march=rv64gcv -minline-strncmp" } */

#pragma riscv intrinsic "vector"

extern int use(int *);

int compare(const char *a, const char *b, unsigned long n)
{
    return __builtin_strncmp(a, b, n);
}

int through_array(const int *from, int n)
{
    int array[4];
    __riscv_vse32_v_i32m4(array, __riscv_vle32_v_i32m4(from, n), n);
    int first = use(array);
    __riscv_vse32_v_i32m4(array, __riscv_vle32_v_i32m4(from + 9, n), n);
    return first + array[1] + n;
}
