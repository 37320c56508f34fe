/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Loops of probes, canaries and profiling calls. */
/* { dg-do compile { target x86_64-*-* i?86-*-* aarch64*-*-* powerpc*-*-* s390*-*-* } } */
/* { dg-plugin disable=value } */
/* { dg-options "-O2 -fstack-clash-protection -fstack-protector-all -pg" } */
#include "frames.h"
