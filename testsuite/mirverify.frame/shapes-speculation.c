/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The stack pointer is masked, and the return address signed. */
/* { dg-do compile { target aarch64*-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -mtrack-speculation -mbranch-protection=standard" } */
#include "frames.h"
