/* Integer operations, comparisons and branches. */
int clamp(int x, int low, int high)
{
    return x < low ? low : x > high ? high : x;
}

unsigned scramble(unsigned x, unsigned n)
{
    x ^= x >> 7;
    x = x << (n & 31) | x >> (-n & 31);
    return x * 0x2f1d + (x & 0xff00);
}

long quotients(long a, long b, unsigned c)
{
    if (b <= 0)
        return a / 8;
    return a / b + a % b + c / 10;
}

int narrow(signed char a, unsigned char b, short c, unsigned short d)
{
    return (a < b) + (short)(c * d) + (unsigned char)(a - b) + (c >> 3);
}

int count_bits(unsigned long x, unsigned y)
{
    return (x ? __builtin_ctzl(x) : 64) + (y ? __builtin_clz(y) : 32) + __builtin_bswap32(y);
}

unsigned long long wide_sum(unsigned long long a, unsigned long long b, unsigned c)
{
    unsigned long long sum = a + b;
    return sum < a ? sum - c : sum + (unsigned long long)c * c;
}

int choose(int kind, int a, int b)
{
    switch (kind) {
    case 0: return a + b;
    case 1: return a - b;
    case 2: return a & ~b;
    case 3: return a << 3;
    case 4: return -a;
    case 5: return a > b;
    default: return b;
    }
}

int in_ranges(unsigned a, int b, long c)
{
    if (a - 10 < 20 && b != 3)
        return c >= 0 ? 1 : 2;
    if ((a & 0x100) || c == b)
        return b < 0 ? -b : b;
    return 0;
}
