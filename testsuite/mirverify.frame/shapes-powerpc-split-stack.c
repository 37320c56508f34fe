/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The call for more stack keeps the arguments. */
/* { dg-do compile { target powerpc64*-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -fsplit-stack -w" } */
#include "frames.h"
