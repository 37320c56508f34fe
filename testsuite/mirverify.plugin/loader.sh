#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# In a compiler that has no part, the compile goes on unchanged, and is logged as unchecked.
. "$TESTSUITE/lib/compiles.sh"

check "the loader needs nothing of GCC" silent ldd -r -u "$MIRVERIFY_PLUGIN"
parts=$(dirname "$MIRVERIFY_PLUGIN")/parts
for part in "$parts"/*.so; do
    readelf -d "$part" >needed
    check "the part needs only libc" lacks 'NEEDED.*lib(stdc|gcc|cjson)' needed
done

ln -s "$MIRVERIFY_PLUGIN" mirverify.so
MIRVERIFY_PLUGIN=./mirverify.so expect "a link leads to the parts" 0 '2 functions checked' compile stats

mkdir alone && cp "$MIRVERIFY_PLUGIN" alone
MIRVERIFY_PLUGIN=$PWD/alone/mirverify.so
expect "no part" 0 '^mirverify: GCC [0-9.]+ .* is not checked: no part' compile -g
check "it is said once" test "$(wc -l <output)" = 1
"$GCC" -O2 -g -S two.c -o plain.s
check "the assembly is the same" cmp two.s plain.s
"$GCC" -O2 -flto -frandom-seed=1 -S two.c -o plain.s 2>/dev/null &&
    compile quiet -flto -frandom-seed=1 && check "so is an LTO object" cmp two.s plain.s
expect "error fails such a compile" 1 'error: GCC .* is not checked: no part' compile error quiet
check "but not preprocessing" silent compile error -E
expect "standard input is still read" 0 '^second:' "$GCC" "-fplugin=$MIRVERIFY_PLUGIN" -S -o - -xc - <two.c
check "quiet" silent compile quiet log=log
expect "the report lists the compiler" 2 '1  GCC [0-9.]+ .*: no part' "$MIRVERIFY_TOOL" report log
expect "arguments are still checked" 1 "unknown argument 'stat'" compile stat

mkdir alone/parts
for part in "$parts"/*.so; do
    echo junk >"alone/parts/${part##*/}"
done
expect "a part that does not load" 0 'is not checked: its part does not load' compile
