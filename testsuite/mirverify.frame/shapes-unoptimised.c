/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Without optimisation, every frame has a frame pointer. */
/* { dg-plugin disable=value } */
/* { dg-options "-O0 -fexceptions" } */
/* { dg-skipped "the place of a stack slot cannot be worked out" alpha } */
#include "frames.h"
