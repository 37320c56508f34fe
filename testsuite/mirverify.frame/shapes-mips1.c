/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Floating registers are saved a word at a time. */
/* { dg-do compile { target mips*-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -mips1 -mfp32" } */
#include "frames.h"
