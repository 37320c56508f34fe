/* The save of a vector register is described from the stack pointer, which then moves to make room
   for outgoing arguments. */
/* { dg-do compile { target aarch64-*-* } } */
/* { dg-require-gcc 10 12 } */
/* { dg-options "-Os -g -march=armv8.2-a+sve -msve-vector-bits=1024 -fsanitize=address -fstack-clash-protection" } */
/* { dg-finding dwarf2 cfi-match } */

extern void many(void *, long, long, long, long, long, long, long, long);

void scalable(__SVFloat32_t unused)
{
    char room[4096];
    many(room, 1, 2, 3, 4, 5, 6, 7, 8);
}
