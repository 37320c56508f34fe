/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Loops probe the stack below the frame. */
/* { dg-do compile { target x86_64-*-* i?86-*-* aarch64*-*-* arm*-*-* powerpc*-*-* mips*-*-* sparc*-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -fstack-check" } */
#include "frames.h"
