/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The return insn authenticates the return address. */
/* { dg-do compile { target aarch64*-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -march=armv8.3-a -mbranch-protection=pac-ret+leaf" } */
#include "frames.h"
