/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The first two insns of the prologue are printed with the label. */
/* { dg-do compile { target x86_64-*-* i?86-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -m32" } */
void use(void *pointer);

__attribute__((ms_hook_prologue)) int without_frame_pointer(int value)
{
    use(&value);
    return value;
}

__attribute__((ms_hook_prologue)) void with_frame_pointer(int size)
{
    use(__builtin_alloca(size));
}
