/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each way in which an x87 insn pushes or pops. */
/* { dg-do compile { target x86_64-*-* i?86-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -ffast-math -mfpmath=387" } */
typedef long double real;
_Complex long double rotate(real angle);

real transcendental(real x, real y)
{
    return __builtin_tanl(x) + __builtin_atan2l(x, y) + __builtin_logl(y) + __builtin_expl(x) +
           __builtin_sinl(y) * __builtin_cosl(y) + __builtin_fmodl(x, y) + __builtin_logbl(x) +
           __builtin_log1pl(x);
}

long long converts(real x, float *narrow, int count)
{
    *narrow = (float)x;
    return (long long)(x * count) + (int)x + __builtin_lrintl(x) + (long)__builtin_floorl(x);
}

real chooses(real x, real y, int count)
{
    while (count-- > 0 && x != y)
        x = x < y ? x * 2 : y - x;
    return x;
}

real calls(real x)
{
    rotate(x);
    return __real__ rotate(x) + x;
}

real asms(real x, real y)
{
    real sine;
    real cosine;
    __asm__("fsincos" : "=t"(cosine), "=u"(sine) : "0"(x));
    __asm__("fyl2xp1" : "=t"(x) : "0"(sine), "u"(y) : "st(1)");
    __asm__("fmul %2" : "=t"(x) : "0"(x), "f"(cosine));
    return x;
}
