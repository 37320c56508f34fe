#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# `mirverify reduce`, after the build tree is gone.
. "$TESTSUITE/lib/compiles.sh"

reduce() {
    "$MIRVERIFY_TOOL" reduce "$@"
}

id_in() {
    "$MIRVERIFY_TOOL" report "$1" | sed -n 's/^bug \([0-9a-f]*\):.*/\1/p'
}

mkdir tree && cp two.c tree
SOURCE=tree/two.c compile FAULT quiet log=log -w "-frandom-seed=\$(touch $PWD/made)'"
rm -r tree
id=$(id_in log)

expect "an unknown ID" 2 "^  $id  tree/two.c" reduce log 123
expect "a missing compiler" 2 'cannot run the compiler none' reduce --gcc=none log "$id"
expect "a bad number" 2 "'0' is not a positive" reduce --jobs=0 log "$id"
cp -r log fixed && sed -i 's/"pass":"cprop_hardreg"/"pass":"bbro"/' fixed/*.jsonl
expect "another pass does not count" 1 'does not reproduce' reduce fixed "$(id_in fixed)"
expect "no source" 2 'no source for this finding: this log is a sample' \
    reduce "$HERE/inputs" "$(id_in "$HERE/inputs" | head -1)"

# with_imitation COMMANDS [OPTION...]: reduces with a cvise that runs the commands on its file, $1.
# shellcheck disable=SC2016 # The imitation expands it.
with_imitation() {
    mkdir -p bin && rm -rf result
    printf '#!/bin/bash\nshift $(($# - 1))\n%s\n' "$1" >bin/cvise && chmod +x bin/cvise
    PATH=$PWD/bin:$PATH reduce --output=result "${@:2}" log "$id"
}

# shellcheck disable=SC2016 # The imitation expands them.
{
    expect "an interrupt" 130 'report.txt: the source went' \
        with_imitation 'sed -i /41/d "$1"; kill -INT $PPID; exec sleep 60'
    check "keeps the best result" lacks 'record\(41' result/report.txt
    check "and says that it is partial" grep -q 'partly reduced' result/report.txt
    expect "a result that lost the finding" 0 'kept whole' with_imitation ': >"$1"'
}
expect "a time limit" 0 'report.txt: the source went' with_imitation 'exec sleep 60' --time-limit=1
expect "an earlier result is not overwritten" 2 'earlier result' reduce --output=result log "$id"
expect "cvise fails" 2 'cvise failed with status 3' with_imitation 'exit 3'
check "options stay text in the script" test ! -e made

if ! command -v cvise >/dev/null; then
    expect "cvise is missing" 2 'cvise is not installed' reduce log "$id"
    exit
fi
expect "cvise" 0 'report.txt: the source went' reduce --output=real --jobs=1 --time-limit=20 log "$id"
check "shrinks the source" test "$(wc -c <real/reduced.i)" -lt "$(cat log/evidence/*/source.i | wc -c)"
check "and the finding holds" env -C real ./test.sh
for line in "^Summary: pass 'cprop_hardreg'" '^gcc version' 'mirverify:no-pseudo' ' -O2 .*-S reduced.i'; do
    check "the report has $line" grep -q "$line" real/report.txt
done
