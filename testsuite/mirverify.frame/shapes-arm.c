/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Conditional returns, and returns that are whole epilogues. */
/* { dg-do compile { target arm*-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -marm -g" } */
#include "frames.h"
