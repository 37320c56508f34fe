#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A log gives away nothing that the build keeps to itself, and keeping it harms no file.
# shellcheck disable=SC2016,SC2046,SC2086 # The build's shell expands the commands, which are lists of words.
. "$TESTSUITE/lib/rebuilds.sh"

umask 022
chmod 755 .
mkdir secret && echo 'int classified;' >header.h

# Whether other users can read the source, its insns or the name of its function under the log.
is_exposed() {
    find log -type d ! -perm -o+x -prune -o -type f -perm -o+r -exec grep -lE 'ticket|insn ' {} + | grep -q .
}

# evidence NAME HOW SOURCE [OPTION...]: HOW is `public` or `private`.
evidence() {
    local command="$CC $BAD_FLAGS $PLANTED -nostdinc -S $3 -o /dev/null ${*:4}" way result
    for way in alone run; do
        rm -rf log
        if [ $way = run ]; then run $command 2>/dev/null; else MIRVERIFY="quiet log=$PWD/log" $command $LOAD; fi
        result=private
        ! is_exposed || result=public
        check "$1 ($way)" test "$result $(find log -name source.i | wc -l)" = "$2 1"
    done
}
if find "$PWD" "${PWD%/*}" -maxdepth 0 ! -perm -o+x | grep -q .; then
    unsupported "evidence of a public source"
else
    evidence "a public source" public bad.c
fi
install -m 600 bad.c own.c
evidence "a private source" private own.c
expect "its owner gets the finding" 1 '^1 bug in 1 finding(; [0-9]|$)' report log
cp bad.c secret && chmod 700 secret
evidence "a source in a private folder" private secret/bad.c
chmod 640 header.h
evidence "a private header" private bad.c -include header.h

secrets='-DKEY=s3cret -D TOKEN=s3cret -Wp,-DPASS=s3cret -Wp,-D,WORD=s3cret --define-macro=LONG=s3cret'
run $SOUND $secrets 2>/dev/null
check "the names of macros are logged" grep -rq '"KEY"' log
check "but not their values" test -z "$(grep -rl s3cret log)"
mkdir partless && cp "$MIRVERIFY_PLUGIN" partless
MIRVERIFY='quiet log=unchecked' $SOUND $secrets -fplugin=partless/mirverify.so
check "nor with no part" lacks s3cret unchecked/*.jsonl

# tree_after OPTION...: what a compile with a finding leaves in an empty folder.
tree_after() {
    rm -rf tree && mkdir tree && cp two.c tree
    env -C tree $CC -O2 -Wmissing-prototypes -frandom-seed=1 -c two.c -o other.o "$@" \
        $(inject cprop_hardreg wrong-constant function=first) 2>/dev/null
    find tree -type f -printf '%p %s\n' | sed -E 's/(gz|sarif|json) .*/\1/' | sort
    cat tree/*.{d,su} 2>/dev/null
}
for option in -MD -fstack-usage -fcallgraph-info -fdump-tree-original \
    -ftest-coverage -fsave-optimization-record -save-temps '-aux-info declarations' \
    -fdiagnostics-format={sarif,json}-file -fdiagnostics-add-output=sarif; do
    rm -rf log
    tree_after $option >plain
    if [ ! -e tree/other.o ]; then
        unsupported "$option"
        continue
    fi
    MIRVERIFY="quiet log=$PWD/log" tree_after $option $LOAD >watched
    check "$option: keeping the source writes nothing in the build tree" cmp plain watched
    check "and nothing but evidence in the log" test "$(find log/evidence -type f ! -name '*.mir' -printf '%f\n')" = source.i
done

HOME=$PWD/home compile 'log=~/logs'
HOME=$PWD/home MIRVERIFY='dump=~/dumps' compile
# shellcheck disable=SC2088 # The tool expands it.
HOME=$PWD/home tool run '--log=~/runs' -- true 2>/dev/null
check "a tilde stands for the home folder" test -d home/logs -a -d home/dumps -a -d home/runs -a ! -e '~'
HOME=$PWD/home expect "in a report too" 0 '0 new' report '--baseline=~/logs' home/logs
expect "another user's is refused" 1 "cannot expand the '~'" compile 'log=~root/logs'
