/* MIPS has no return address for outer frames, so every case gives null. The blocks are merged,
   and the barrier of the switch stays after the one that falls through to the exit. */
/* { dg-do compile { target mips*-*-* } } */

void *caller(int depth)
{
    switch (depth) {
    case 0: return __builtin_return_address(1);
    case 1: return __builtin_return_address(2);
    case 2: return __builtin_return_address(3);
    case 3: return __builtin_return_address(4);
    case 4: return __builtin_return_address(5);
    }
    return 0;
}
