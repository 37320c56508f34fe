/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Small sound functions, each with the shape of code that some faults need. */
extern long visit(long value);
extern void release(long *resource);
extern void fill(long *buffer);
extern long many(long, long, long, long, long, long, long, long, long, long);

long arithmetic(long a, long b, long c)
{
    return (a - b) * c - (a >> 3) + (b ^ c);
}

long across_calls(long a, long b)
{
    long first = visit(a);
    return visit(b) + first + a;
}

long loop(const long *values, long count)
{
    long sum = 0;
    for (long i = 0; i < count; i++) {
        if (values[i] > 9)
            sum += visit(values[i]);
        else if (values[i] == 0)
            break;
    }
    return sum;
}

long load(const long *values)
{
    return *values + 1;
}

long divide(long a, long b, long *remainder)
{
    *remainder = a % b;
    return a / b;
}

long with_cleanup(long a)
{
    long resource __attribute__((cleanup(release))) = a;
    return visit(a);
}

long with_buffer(long index)
{
    long buffer[8];
    fill(buffer);
    return buffer[index];
}

long volatile_local(long a)
{
    volatile long local = a;
    return local;
}

long stack_arguments(long a)
{
    return many(a, 1, 2, 3, 4, 5, 6, 7, a, a) + 1;
}

long spills(const long *v)
{
    long a = v[0], b = v[1], c = v[2], d = v[3], e = v[4], f = v[5], g = v[6], h = v[7];
    long i = v[8], j = v[9], k = v[10], l = v[11];
    visit(0);
    return many(a, b, c, d, e, f, g, h, i, j) * k + l;
}

long with_asm(long a, long b)
{
    long result;
    __asm__("" : "=r"(result) : "r"(a), "r"(b));
    return result;
}

long double extended(long double a, long double b, long double *product)
{
    *product = a * b;
    return a + b;
}

int widen(const signed char *small, unsigned a, unsigned b)
{
    return a < b ? *small : (int)visit(a >> 2);
}

/* Every argument stays live, so that no register ties the first store to the load. */
long *overlapping(long *first, long *second, long *result, long value)
{
    *first = value;
    result[0] = *second;
    result[2] = value;
    return first;
}

long copy(long a, long b)
{
    (void)a;
    return b;
}

void twice(long value, long *first, long *second)
{
    *first = value;
    *second = value;
}

long optional_step(long value, long wanted, volatile long *out)
{
    if (__builtin_expect(wanted, 1)) {
        value += 7;
        *out = value;
        *out = value;
    }
    return visit(value) + 1;
}

long guarded(long a, long b, long *out)
{
    if (a == 0)
        return b;
    *out = b + 7;
    return visit(b + 7) + 1;
}

void scale(int *restrict out, const int *restrict in, int factor)
{
    for (int i = 0; i < 4; i++)
        out[i] = in[i] * factor + (in[i + 4] ^ i);
}

int reloaded(int *first, int *second, int value)
{
    int before = *first;
    *second = value;
    return before * 3 + *first;
}

long published(long *shared, long value)
{
    *shared = value;
    __asm__ volatile("" : : : "memory");
    return shared[1];
}

int indexed_local(long i, int value)
{
    int table[4] = {value, value, value, value};
    table[i] = 1;
    return table[1];
}

void copy_if_present(int *to, const int *from)
{
    if (from)
        *to = *from;
}

void store_if_wanted(int *to, int wanted, int value)
{
    if (wanted)
        *to = value;
}

void remainder_into(unsigned long *out, unsigned long a, unsigned long b)
{
    if (b)
        *out = a % b;
}

int is_less(double a, double b)
{
    return a < b;
}

double plus_zero(double x)
{
    return x + 0.0;
}

double ratio(double a, double b)
{
    return a / b;
}

double through_single(double x)
{
    return (float)x;
}

long selects(long a, long b, long *out)
{
    *out = a + 5;
    return a < b ? a : visit(b);
}

extern int save_point(void) __attribute__((returns_twice));

long resumes(void)
{
    long stage = 10;
    if (save_point() == 0) {
        fill(0);
        stage = 20;
    }
    return visit(stage);
}
