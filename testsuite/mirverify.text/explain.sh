# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016
# Each check's example, run as `explain` shows it, fails that check and no other.
. "$TESTSUITE/lib/script.sh"

example_fails() {
    local arguments status=0
    rm -f example.mir before.mir after.mir
    "$MIRVERIFY_TOOL" explain "$1" >explained || return 1
    awk '/^; (example|before|after)\.mir$/ { file = $2 } file { print > file }' explained
    read -ra arguments < <(sed -n 's/^\$ mirverify //p' explained) || return 1
    "$MIRVERIFY_TOOL" "${arguments[@]}" 2>warnings || status=$?
    [ $status = 1 ] && [ "$(grep -o '\[mirverify:[^]]*\]' warnings | sort -u)" = "[mirverify:$1]" ]
}

"$MIRVERIFY_TOOL" explain >listed
sed -n 's/^MIR_CHECK[^"]*"\([^"]*\)".*/\1/p' "$TOP/core/findings/checks.def" | while read -r id; do
    check "$id is listed" grep -q "^  $id " listed
    check "$id has a failing example" example_fails "$id"
done
expect "a group" 0 'sp-balance' "$MIRVERIFY_TOOL" explain frame
expect "an unknown ID" 2 "unknown check 'phi'" "$MIRVERIFY_TOOL" explain phi
