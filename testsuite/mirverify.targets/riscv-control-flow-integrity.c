/* The shadow stack and landing pads, with a jump table and a non-local jump. */
/* { dg-do compile { target riscv64-*-* } } */
/* { dg-require-gcc 15 } */
/* { dg-options "-O2 -march=rv64gc_zicfiss_zicfilp_zimop -fcf-protection=full" } */

extern int work(int);
void *buffer[5];

int dispatch(int x, int (*other)(int))
{
    switch (x) {
    case 0: return work(1);
    case 1: return other(3) + 1;
    case 2: return 7;
    case 3: return work(x) + 2;
    case 4: return other(x);
    case 5: return 9;
    }
    return 0;
}

int receive(void)
{
    return __builtin_setjmp(buffer) ? 1 : work(2) + 1;
}

void jump(void)
{
    __builtin_longjmp(buffer, 1);
}
