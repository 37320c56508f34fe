#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Neither the plugin nor its options leave a trace in what the compiler writes.
. "$TESTSUITE/lib/compiles.sh"

# With -fverbose-asm, GCC lists its plugins in a comment that none can prevent.
same_as_plain() {
    "$GCC" -O2 -S two.c -o two.s "$@" && mv two.s plain.s &&
        compile from=expand log=log dump=dump "$@" &&
        sed '/Versions of loaded plugins:/,+1d' two.s | cmp - plain.s
}

check "debug information" same_as_plain -g
check "recorded switches" same_as_plain -frecord-gcc-switches
check "verbose assembly" same_as_plain -fverbose-asm
check "constant garbage collection" same_as_plain -g --param=ggc-min-expand=0 --param=ggc-min-heapsize=0
if "$GCC" -flto -S two.c 2>/dev/null; then
    check "options kept for LTO" same_as_plain -flto -ffat-lto-objects -frandom-seed=1
else
    unsupported "options kept for LTO"
fi
