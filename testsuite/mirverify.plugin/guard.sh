#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# No known input crashes the plugin, so its last defence is tried on its own.
. "$TESTSUITE/lib/script.sh"

cc -D_GNU_SOURCE -I"$TOP" "$HERE/inputs/guarded.c" "$TOP/plugin/unit/guard.c" "$TOP/core/support/arena.c" -o guarded
expect "failures are survived, and other crashes reach the compiler's handler" 4 '^survived$' ./guarded
