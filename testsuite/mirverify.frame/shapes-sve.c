/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Frames whose size depends on the vector length. */
/* { dg-do compile { target aarch64*-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O3 -march=armv8.2-a+sve -fstack-clash-protection" } */
#include "frames.h"
