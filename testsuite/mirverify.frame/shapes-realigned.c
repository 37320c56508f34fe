/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Every frame is realigned. */
/* { dg-do compile { target x86_64-*-* i?86-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -mstackrealign -mforce-drap -mavx" } */
#include "frames.h"
