/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The save routines keep up to three registers, on a stack that is aligned to four bytes. */
/* { dg-do compile { target riscv*-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -march=rv32e -mabi=ilp32e -msave-restore" } */
#include "frames.h"
