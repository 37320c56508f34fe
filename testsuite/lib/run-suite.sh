#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Runs the DejaGnu suite for `make check`, which sets the environment that mirverify.exp describes.
# The arguments go to runtest. The last line counts the results, with harness errors as failures.
set -u

mkdir -p "$BUILD/testsuite" && cd "$BUILD/testsuite" || exit
rm -f mirverify.sum
DEJAGNU=/dev/null runtest --tool mirverify --srcdir "$TOP/testsuite" "$@"
passed=$(grep -acE '^(PASS|XFAIL):' mirverify.sum)
failed=$(grep -acE '^(FAIL|XPASS|UNRESOLVED|ERROR):' mirverify.sum)
echo "The details are in $PWD/mirverify.log"
echo "${passed:-0} passed, ${failed:-0} failed"
[ "${passed:-0}" -gt 0 ] && [ "$failed" = 0 ]
