/* Calls, escaping locals, spills, stack arguments and volatile accesses. */
void fill(int *), show(long), stop(void) __attribute__((noreturn));
long next(long), many(long, long, long, long, long, long, long, long);
int weigh(int) __attribute__((const));
int peek(const int *) __attribute__((pure));

int state;
volatile int device;

int escaped_local(int a)
{
    int x = a;
    fill(&x);
    x += 2;
    show(x);
    return x;
}

int global_across_call(int *p)
{
    state = 1;
    int before = *p;
    show(before);
    state += before;
    return *p + state;
}

long spills(long *p)
{
    long a = p[0], b = p[1], c = p[2], d = p[3], e = p[4], f = p[5], g = p[6], h = p[7];
    long r = next(a);
    return r + (a ^ b) * c - (d | e) + f * g - h;
}

long stack_arguments(long a, long b, long c, long d, long e, long f, long g, long h)
{
    return many(h, g, f, e, d, c, b, a + 1) + g;
}

long tail(long a, int *p)
{
    *p = 0;
    return next(a * 3);
}

int checked(int *p, unsigned i)
{
    state = 2;
    if (i > 3)
        stop();
    return p[i];
}

int without_effects(int *p, int a)
{
    int first = peek(p);
    *p = weigh(a);
    return first + peek(p);
}

void call_each(void (*f)(long), unsigned n)
{
    for (unsigned i = 0; i < (n & 3); i++)
        f(i * 2);
}

int poll(volatile short *port, int *p)
{
    device = 1;
    *p = *port;
    device = 2;
    *port = 7;
    return device - device;
}

void handshake(volatile unsigned char *port, int c)
{
    if (port[0] & 1)
        port[1] = (unsigned char)c;
    port[2] = 0;
}
