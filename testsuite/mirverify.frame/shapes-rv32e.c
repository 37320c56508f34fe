/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The save routines keep three registers in twelve bytes. */
/* { dg-do compile { target riscv*-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -march=rv32e -mabi=ilp32e -msave-restore" } */
/* { dg-require-gcc 12 13 } */
#include "frames.h"
