/* A reflected CRC is expanded to brev8 on registers whose upper bytes hold nothing. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 16 } */
/* { dg-options "-O2 -march=rv64gc_zbb_zbkb" } */

unsigned short step(unsigned short sum, unsigned char byte)
{
    return __builtin_rev_crc16_data8(sum, byte, 0x8005);
}
