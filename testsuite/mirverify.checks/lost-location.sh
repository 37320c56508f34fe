# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016
# The three levels of lost-location.
. "$TESTSUITE/lib/script.sh"

capture() {
    local file=$1
    shift
    printf '%s\n' 'mir 1' 'pass split2' 'location "sum.c":1:1' 'bb0:' "$@" '9: return [at 4:1]' \
        end >"$file"
}

# losses FILE LEVEL COUNT
losses() {
    "$MIRVERIFY_TOOL" compare --lost-location="$2" old.mir "$1.mir" >output 2>&1
    check "$1 loses $3 at level $2" [ "$(grep -c 'mirverify:lost-location' output)" = "$3" ]
}

capture old.mir '1: $r0 = add $r0, 2 [at 2:5]' '2: $r0 = add $r0, 4 [at 3:5]'
capture rewritten.mir '1: $r0 = sub $r0, -2' '2: $r0 = sub $r0, -4'
capture rewritten-well.mir '1: $r0 = sub $r0, -2 [at 2:5]' '2: $r0 = sub $r0, -4 [at 3:5]'
capture split.mir '3: $r0 = add $r0, 1' '4: $r0 = add $r0, 1' '2: $r0 = add $r0, 4 [at 3:5]'
capture split-well.mir '3: $r0 = add $r0, 1' '4: $r0 = add $r0, 1 [at 2:5]' \
    '2: $r0 = add $r0, 4 [at 3:5]'
capture combined.mir '3: $r0 = add $r0, 6'
capture combined-well.mir '3: $r0 = add $r0, 6 [at 3:5]'
capture inserted.mir '1: $r0 = add $r0, 2 [at 2:5]' '3: $r1 = copy 0' '2: $r0 = add $r0, 4 [at 3:5]'

losses rewritten off 0
losses rewritten rewrites 2
check "the findings give the pass's count" grep -q "pass 'split2' loses .*(2 of 2 in this pass)" output
losses split rewrites 1
losses combined rewrites 0
losses combined all 1
for sound in rewritten-well split-well combined-well inserted; do
    losses "$sound" all 0
done
