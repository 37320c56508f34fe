/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Library routines save and restore the registers. */
/* { dg-do compile { target riscv*-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -g -msave-restore" } */
#include "frames.h"
