/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The call for more stack keeps the arguments. */
/* { dg-do compile { target x86_64-*-* i?86-*-* s390*-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -fsplit-stack -w" } */
#include "frames.h"
