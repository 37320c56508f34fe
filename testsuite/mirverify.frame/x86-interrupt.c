/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A handler finds an error code on its stack, and pops it. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -mgeneral-regs-only -fno-asynchronous-unwind-tables" } */
__attribute__((interrupt)) void handler(void *frame, unsigned long code)
{
    *(volatile unsigned long *)frame = code;
}
