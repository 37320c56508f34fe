/* Loops with counts that are fixed, masked or found in memory. */
long sum(const int *p, unsigned n)
{
    long s = 0;
    for (unsigned i = 0; i < (n & 15); i++)
        s += p[i];
    return s;
}

void copy_forward(char *to, const char *from, unsigned char n)
{
    for (n &= 31; n; n--)
        *to++ = *from++;
}

void add_rows(int *restrict to, const int *restrict a, const int *restrict b)
{
    for (int i = 0; i < 8; i++)
        to[i] = a[i] + (b[i] ^ 5);
}

int find(const short *p, short wanted)
{
    for (int i = 0; i < 12; i++)
        if (p[i] == wanted)
            return i;
    return -1;
}

void accumulate(int *out, const int *in, int n)
{
    for (int i = 0; i < n && i < 6; i++)
        *out += in[i] * i;
}

unsigned triangle(unsigned n, unsigned step)
{
    unsigned s = 0;
    for (unsigned i = 0; i < (n & 7); i++)
        for (unsigned j = 0; j <= i; j++)
            s = s * 3 + j + step;
    return s;
}

int set_bits(unsigned x)
{
    int n = 0;
    while (x) {
        n += x & 1;
        x >>= 1;
    }
    return n;
}
