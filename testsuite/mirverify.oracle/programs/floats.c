/* Binary32 and binary64 arithmetic, comparisons and conversions, and short vectors. */
typedef int four_ints __attribute__((vector_size(16)));
typedef float four_floats __attribute__((vector_size(16)));

double scale(double);

double polynomial(double x, double y)
{
    return (x * 2.5 + y) * x - y / 3;
}

int order(double a, double b)
{
    if (a < b)
        return -1;
    if (a == b)
        return 0;
    return a > b ? 1 : 2;
}

float at_least(float a, float b, float *p)
{
    if (!(a >= b))
        *p = a - b;
    return *p * a;
}

double conversions(int i, float f, long *out)
{
    double d = (double)i + f;
    if (d > -1e9 && d < 1e9)
        *out = (long)d;
    return (float)d;
}

double magnitude(double a, double b)
{
    return -a * __builtin_fabs(b);
}

double across_call(double a, double *p)
{
    double r = scale(a + *p);
    *p = r;
    return r - a;
}

float dot(const float *a, const float *b)
{
    float s = 0;
    for (int i = 0; i < 3; i++)
        s += a[i] * b[i];
    return s;
}

int lanes(four_ints *p, four_ints *q, int k)
{
    four_ints v = (*p + k) & *q;
    *p = v - (v > *q);
    return v[2];
}

void scale_lanes(four_floats *p, const four_floats *q, float k)
{
    *p = *q * k + *p;
}
