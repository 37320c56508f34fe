/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The restore routines of System V release the frame and return. */
/* { dg-do compile { target powerpc*-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-Os -m32 -mbig-endian" } */
#include "frames.h"
