# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016
# Every dump of zlib prints back and checks clean, and every function goes through the reference
# passes and is still the same.
. "$TESTSUITE/lib/script.sh"

check "zlib is dumped" python3 -B "$TESTSUITE/drivers/dumps.py" dumps
dumps=(dumps/*.mir)

prints_back() {
    "$MIRVERIFY_TOOL" print "$1" | cmp - "$1"
}

# With nothing on standard error, no comparison across a pass was undecided.
lowers() {
    "$MIRVERIFY_TOOL" lower --passes=ssa,phi-elim,two-address "$1" >lowered.mir 2>notes &&
        ! grep '' notes && "$MIRVERIFY_TOOL" compare "$1" lowered.mir >/dev/null
}

for_all() {
    local test=$1 file
    shift
    for file; do
        "$test" "$file" || return 1
    done
}

check "each dump prints back byte for byte" for_all prints_back "${dumps[@]}"
expect "each dump checks clean" 0 "${#dumps[@]} functions checked, 0 skipped" \
    "$MIRVERIFY_TOOL" check --stats "${dumps[@]}"
check "each function is the same after ssa, phi-elim and two-address" \
    for_all lowers dumps/*.before-reload.mir
