/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Epilogues that are made up when they are printed. */
/* { dg-do compile { target arm*-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -g -mthumb -march=armv6-m -mfloat-abi=soft -fasynchronous-unwind-tables" } */
#include "frames.h"
