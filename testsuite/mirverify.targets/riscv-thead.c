/* XThead's paired and indexed accesses, conditional moves and vector masks. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 15 } */
/* { dg-options "-O2 -march=rv64gc_xtheadba_xtheadbb_xtheadcondmov_xtheadmemidx_xtheadmempair_xtheadvector" } */

#pragma riscv intrinsic "vector"

extern long next(long);

long total(const long *from, int n, unsigned at)
{
    long sum = from[at];
    while (n--)
        sum += next(*from++) > 3 ? sum >> 8 & 0xfff : at;
    return sum;
}

long count_between(const int *from, unsigned long n)
{
    vint32m1_t words = __riscv_vle32_v_i32m1(from, n);
    vbool32_t both = __riscv_vmand(__riscv_vmsgt(words, 2, n), __riscv_vmslt(words, 9, n), n);
    return __riscv_vcpop(both, n);
}
