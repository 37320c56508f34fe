/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Puts any bytes through all that the tool can do with them. The fuzzer calls it, and so does the
   test that replays what the fuzzer has found. */
#ifndef MIR_TESTSUITE_EXERCISE_H
#define MIR_TESTSUITE_EXERCISE_H

#include <stddef.h>

/* The bytes are one file, or two in a row, which are then compared as well. Returns the promise
   that was broken, or null. */
const char *exercise(const char *bytes, size_t size);

#endif
