/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Registers are saved by push2 and restored by pop2. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-require-gcc 14 } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -mapxf" } */
#include "frames.h"
