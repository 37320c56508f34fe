#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# dump=DIR writes each capture, and the tool finds in it what the plugin found.
. "$TESTSUITE/lib/compiles.sh"

check "missing folders are made" silent compile from=ira dump=new/dumps
for name in first.00.before-reload second.00.before-reload first.01.reload; do
    check "$name" test -f new/dumps/two.c-*."$name".mir
done
check "passes are spelled as in -fdump-rtl" test -f new/dumps/*.first.*.pro_and_epilogue.mir
expect "they check clean" 0 '' "$MIRVERIFY_TOOL" check new/dumps/*.mir

compile dump=faulty quiet FAULT
expect "a fault replays" 1 'mirverify:no-pseudo' "$MIRVERIFY_TOOL" check faulty/*.second.*.cprop_hardreg.mir
compile dump=skipped skip=cprop_hardreg FAULT
check "a skipped pass is marked" grep -q fails-verification skipped/*.second.*.cprop_hardreg.mir

compile from=expand dump=early
check "the first is what expand made" test -f early/*.first.00.expand.mir
check "one is from before allocation" test -f early/*.first.*.before-reload.mir
expect "early ones check clean" 0 '' "$MIRVERIFY_TOOL" check early/*.mir
read -ra early_fault <<<"$(inject combine wrong-operator function=second)"
compile from=expand dump=combined quiet "${early_fault[@]}"
captures=(combined/*.second.*.mir)
for i in "${!captures[@]}"; do
    [[ ${captures[i]} = *.combine.mir ]] && break
done
expect "an early difference replays" 1 "pass 'combine' changes" \
    "$MIRVERIFY_TOOL" compare "${captures[@]:i-1:2}"
compile from=cprop_hardreg dump=late
check "none is from before the range" test -f late/*.first.00.start.mir

mkdir other && cp two.c other
SOURCE=other/two.c compile from=ira dump=new/dumps
check "sources of one name stay apart" test "$(find new -name '*.first.00.*' | wc -l)" = 2

long=$(printf 'x%.0s' {1..300})
printf 'void %s(void) {}\n' "${long}1" "${long}2" >long.c
SOURCE=long.c check "long names fit" silent compile dump=long
check "and stay apart" test "$(find long -name '*.before-reload.mir' | wc -l)" = 2

expect "a folder that cannot be made" 0 "cannot write dumps in 'two.c/x'" compile dump=two.c/x
check "is told once" test "$(wc -l <output)" = 1
