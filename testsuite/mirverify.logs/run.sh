#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# `mirverify run` in ordinary builds, and its options.
. "$TESTSUITE/lib/rebuilds.sh"

if [ ${#DRIVER[@]} -gt 1 ]; then
    expect "a driver in its build tree" 0 ' 2 functions checked' run "${DRIVER[@]}" -S two.c
    exit
fi

"$GCC" -O2 -g -S two.c -o plain.s
expect "a compile" 0 '^mirverify: no findings; 1 compile; 2 functions checked, .*; log in log$' \
    run "$GCC" -O2 -g -S two.c
check "the summary is all that is printed" test "$(wc -l <output)" = 1
check "the assembly is the same" cmp two.s plain.s
expect "a second run speaks of itself" 0 '; 1 compile;' "$MIRVERIFY_TOOL" run --log=log "$GCC" -S two.c
check "and the report of both" holds 'r["coverage"]["compiles"] == 2' log

path=$(command -v "$GCC")
mkdir sub && printf 'all:\n\tcd sub && %s -S ../two.c\n' "\$(CC)" >Makefile
expect "a full path, from another folder" 0 ' 2 functions checked' run make -s CC="$path"
CC=$path expect "a compiler in the environment" 0 ' 2 functions checked' run make -s
PATH=${path%/*}:$PATH expect "a compiler in PATH" 0 ' 2 functions checked' run make -s CC="${path##*/}"
expect "a run inside a run" 0 ' 2 functions checked.*inner$' \
    run "$MIRVERIFY_TOOL" run --log=inner -- "$GCC" -S two.c
ln -s "$MIRVERIFY_PLUGIN" mirverify.so
expect "a build that loads the plugin itself" 0 ' 2 functions checked' run "$GCC" -fplugin=./mirverify.so -S two.c
check "standard input and output pass" test "$(echo a | run "$GCC" -E -P - 2>/dev/null)" = a
expect "caches are bypassed" 0 '^1$' run printenv CCACHE_DISABLE

expect "a finding" 0 '^mirverify: 1 bug in 1 finding' run "$GCC" -O2 -Werror -S two.c "${FAULT[@]}"
check "is not printed" lacks warning
echo function=second >known
expect "suppressions" 0 'no findings, 1 suppressed' \
    "$MIRVERIFY_TOOL" run --log="it's a log" --suppress=known --package='a "b"' -- "$GCC" -O2 -S two.c "${FAULT[@]}"
check "the package is named" grep -qF '"package":"a \"b\""' "it's a log"/*/*.jsonl

echo 'void record(int x) { (void)x; } int second(int, int); int main(int c) { return second(c, 1); }' >main.c
if "$GCC" -O2 -flto -c two.c main.c 2>/dev/null && "$GCC" -O2 -flto two.o main.o -o plain 2>/dev/null; then
    expect "an LTO link" 0 ' 1 functions checked' run "$GCC" -O2 -flto two.o main.o -o linked
    check "gives the same program" cmp plain linked
    read -ra in_main <<<"$(inject cprop_hardreg no-pseudo function=main)"
    run "$GCC" -O2 -flto two.o main.o -o linked "${in_main[@]}" >output 2>&1
    check "a link-time finding keeps its input" test -s log/*/evidence/*/source.o
    expect "which cannot be reduced" 2 'from a link-time compile' "$MIRVERIFY_TOOL" reduce log \
        "$(bug_in log)"
else
    unsupported "an LTO link"
fi
for other in "$GXX" "$GFORTRAN"; do
    [ "$other" = "$GXX" ] && name=other.cc text='int f() { return 1; }' || name=other.f90 text=end
    echo "$text" >"$name"
    [ -z "$other" ] || expect "$name" 0 ' [12] functions checked' run "$other" -S "$name"
done

expect "the command's status" 7 'nothing was checked' run sh -c 'exit 7'
expect "a signal" 137 '' run sh -c 'kill -KILL $$'
# shellcheck disable=SC2016 # The inner shell expands it.
expect "a signal is passed on" 143 'nothing was checked' run sh -c 'kill $PPID; exec sleep 60'
expect "no such command" 127 "cannot run 'none'" run none
expect "no log" 2 'log=DIR is needed' "$MIRVERIFY_TOOL" run -- true
expect "a path to trust" 2 'without its folder' tool run --log=log --trust=/bin/sh true
expect "too many to trust" 2 '64 times at most' tool run --log=log --trust={0..64} true
expect "no command" 2 'no command' run
echo nonsense >known
expect "bad suppressions stop it early" 2 '^known:1:1: ' "$MIRVERIFY_TOOL" run --log=log --suppress=known touch made
check "before the build" test ! -e made
MIRVERIFY=lod=x expect "so do bad settings" 2 "unknown argument 'lod'" run true
MIRVERIFY=disable=store,nope expect "and unknown checks" 2 "unknown check 'nope'" run true
echo function=second >known
expect "the build may remove the suppressions" 0 'no findings, 1 suppressed' \
    tool run --log=log --suppress=known -- sh -c "rm known; $GCC -O2 -S two.c ${FAULT[*]}"
mkdir temporary
TMPDIR=$PWD/temporary expect "an unwritable log" 0 'incomplete.*cannot write the log in two.c/log' \
    tool run --log=two.c/log -- "$GCC" -S two.c
report . >output 2>&1
remove_marks
for command in run:--package report:--strict reduce:--run; do
    expect "${command%:*} --help lists its options" 0 "^  ${command#*:}" tool "${command%:*}" --help
done
printf 'all:\n\t%s -S two.c\n\tulimit -f 0; %s -S two.c -o /dev/null\n' "\$(CC)" "\$(CC)" >Makefile
expect "a log that fills up" 0 'logs are incomplete.*cannot write the log' run make -s CC="$path"
