/* SPDX-License-Identifier: GPL-3.0-or-later */
/* NaNs, signed zeros and values that rounding changes. */
#include "self-check.h"

static volatile double not_a_number = __builtin_nan(""), minus_zero = -0.0;

KEPT static int is_negative(double x)
{
    return __builtin_signbit(x) != 0;
}

KEPT int less(double a, double b)
{
    return a < b;
}

KEPT int not_less(float a, float b)
{
    return !(a < b);
}

KEPT int classify(double x, double low, double high)
{
    if (x >= high)
        return is_negative(high) + 2;
    if (x <= low)
        return is_negative(low) + 4;
    return 0;
}

KEPT double smaller(double a, double b)
{
    return a < b ? a : b;
}

KEPT double plus_zero(double x)
{
    return x + 0.0;
}

KEPT float times_zero(float x)
{
    return x * 0.0f;
}

KEPT double from_zero(double x)
{
    return 0.0 - x;
}

KEPT double ratio(double a, double b, double c)
{
    return (a - b) / c;
}

KEPT double through_single(double x)
{
    return (float)x;
}

KEPT double rounding_error(double x)
{
    float rounded = (float)x;
    return x - rounded;
}

int main(void)
{
    expect(less(1, 2) * 100 + less(2, 1) * 10 + less(not_a_number, 1), 100);
    expect(not_less(1, 2) * 100 + not_less(2, 1) * 10 + not_less(not_a_number, 1), 11);
    expect(classify(9, 1, 5) * 100 + classify(0, 1, 5) * 10 + classify(not_a_number, 1, 5), 240);
    expect((long)smaller(not_a_number, 3), 3);
    expect(is_negative(smaller(0.0, minus_zero)), 1);
    expect(is_negative(plus_zero(minus_zero)), 0);
    expect(is_negative(times_zero(-2)), 1);
    expect(is_negative(from_zero(0.0)), 0);
    expect((long)ratio(14, 2, 4), 3);
    expect((long)through_single(16777217), 16777216);
    expect((long)rounding_error(16777217), 1);
    return failures != 0;
}
