/* SPDX-License-Identifier: GPL-3.0-or-later */
/* SPARC without register windows. */
/* { dg-do compile { target sparc*-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -g -mflat" } */
#include "frames.h"
