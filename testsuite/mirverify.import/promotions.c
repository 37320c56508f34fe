/* Arguments and results arrive extended, and combine drops extensions of them.
   { dg-do compile { target riscv64-*-* sparc64-*-* powerpc64le-*-* s390x-*-* mipsel-*-* } }
   { dg-dump captures } */
signed char offset_of(long);
unsigned short width_of(long);

long extends_arguments(unsigned char narrow, short half, long mask)
{
    return (narrow >> 4) + (half >> 15 & mask);
}

long extends_results(long key)
{
    return (offset_of(key) >> 7) + (width_of(key) >> 8);
}

/* { dg-final { scan-mir expand {^note promoted \(zero_extend:[SD]I \(truncate:(QI|SI) } } }
   { dg-final { scan-mir expand {^note promoted \(sign_extend:[SD]I \(truncate:(HI|SI) } } }
   { dg-final { scan-mir expand {call_insn.*note promoted \(sign_extend:[SD]I \(truncate:QI } } }
   { dg-final { scan-mir-not final {promoted} } } */
