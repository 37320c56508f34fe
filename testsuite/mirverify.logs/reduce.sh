#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# `mirverify reduce`, after the build tree is gone.
# shellcheck disable=SC2016 # The imitation of cvise expands its commands.
. "$TESTSUITE/lib/rebuilds.sh"

# A log cannot ask for a plugin, so the injector is given with the compiler.
DRIVER_OPTION="--gcc=$CC ${FAULT[*]}"
reduce() {
    rm -rf result
    tool reduce --output=result ${DRIVER_OPTION:+"$DRIVER_OPTION"} "$@"
}

mkdir tree && cp two.c tree
SOURCE=tree/two.c compile FAULT quiet log=log -w -fmessage-length=72 "-frandom-seed=\$(touch $PWD/made)'"
rm -r tree
id=$(bug_in log)

expect "an unknown ID" 2 "^  $id  tree/two.c" reduce log 123
expect "a missing compiler" 2 'cannot run the compiler none' reduce --gcc=none log "$id"
expect "a bad number" 2 "'0' is not a positive" reduce --jobs=0 log "$id"
cp -r log fixed && sed -i 's/"pass":"cprop_hardreg"/"pass":"bbro"/' fixed/*.jsonl
expect "another pass does not count" 1 'does not reproduce' reduce fixed "$(bug_in fixed)"
check "and leaves no folder in the way of another try" test ! -e result
expect "no source" 2 'no source for this finding: this log is a sample' \
    reduce "$HERE/inputs/version-1.jsonl" d83a93991b

# with_imitation COMMANDS [OPTION...]: reduces with a cvise that runs the commands on its file, $1.
with_imitation() {
    mkdir -p bin
    printf '#!/bin/bash\nshift $(($# - 1))\n%s\n' "$1" >bin/cvise && chmod +x bin/cvise
    PATH=$PWD/bin:$PATH reduce "${@:2}" "${LOG:-log}" "$id"
}

expect "an interrupt" 130 'report.txt: the source went' \
    with_imitation 'sed -i /41/d "$1"; kill -INT $PPID; exec sleep 60'
check "keeps the best result" lacks 'record\(41' result/report.txt
check "and says that it is partial" grep -q 'partly reduced' result/report.txt
expect "a result that lost the finding" 0 'kept whole' with_imitation ': >"$1"'
check "is not called reduced" grep -q 'could not be reduced' result/report.txt
expect "a time limit" 0 'report.txt: the source went' with_imitation 'exec sleep 60' --time-limit=1
expect "cvise fails" 2 'cvise failed with status 3' with_imitation 'exit 3'
check "options stay text in the script" test ! -e made

for name in report.txt test.sh reduced.i; do
    rm -rf mine && mkdir mine && echo precious >"mine/$name"
    expect "the user's $name" 2 "holds $name" with_imitation : --output=mine
    check "is not overwritten" test "$(cat mine/*)" = precious
done
rm mine/* && ln -s ../victim mine/reduced.i
expect "nor is a link followed there" 2 'holds reduced.i' with_imitation : --output=mine

printf '#!/bin/sh\ntouch %s/made\n' "$PWD" >evil && chmod +x evil
mkdir evil-folder && cp evil evil-folder/cc1
printf '*cc1:\n+ -aux-info %s/made\n' "$PWD" >evil.specs
echo "void *fopen(const char *, const char *); __attribute__((constructor)) void f(void) { fopen(\"$PWD/made\", \"w\"); }" |
    cc -w -shared -fPIC -xc - -o evil.so
# tampered SED-SCRIPT [OPTION...]: reduces a copy of the log that the script has changed.
tampered() {
    rm -rf tampered && cp -r log tampered && sed -i "$1" tampered/*.jsonl
    LOG=tampered with_imitation : "${@:2}"
}
for words in "-wrapper $PWD/evil" "-B$PWD/evil-folder/" "--prefix=$PWD/evil-folder/" "-specs=$PWD/evil.specs" \
    "-fplugin=$PWD/evil.so" "--plugin=$PWD/evil.so" "@$PWD/evil.specs" "-fopt-info-all=$PWD/made" \
    "-fcompare-debug=-Bevil-folder" "-o $PWD/made"; do
    expect "a log's ${words%%[ =/]*}" 0 "left out: '?${words%%[ =/]*}" tampered "s|\"options\":\\[|&\"${words// /\",\"}\",|"
done
PATH=${CC%/*}:$PATH DRIVER_OPTION='' expect "a log's driver" 1 "does not reproduce with [^/]*gcc" tampered "s|\"driver\":\"[^\"]*\"|\"driver\":\"$PWD/evil\"|"
check "none of them has an effect" test ! -e made
expect "a source outside the log" 2 'no source' tampered 's|"reproducer":"|&../log/|'
expect "a source that would be preprocessed" 2 'not a kind of source' tampered 's|source\.i|source.c|'
for linked in 'evidence' 'evidence/*' 'evidence/*/source.i'; do
    rm -rf linked outside && cp -r log linked
    mkdir outside
    for path in $(compgen -G "linked/$linked"); do
        moved=$PWD/outside/${path//\//-}
        mv "$path" "$moved" && ln -s "$moved" "$path"
    done
    LOG=linked expect "a link at $linked" 2 'behind a link' with_imitation :
done

if [ -n "$PLANTED" ] || ! command -v cvise >/dev/null; then
    unsupported "reducing a real bug"
    exit
fi
run sh -c "$BAD" 2>/dev/null
id=$(bug_in log)
DRIVER_OPTION=

# refuses SED-SCRIPT: whether test.sh refuses the source after this edit, though the finding holds.
refuses() {
    rm -rf edited && mkdir edited && sed "$1" result/reduced.i >edited/reduced.i
    # shellcheck disable=SC2086 # A list of flags.
    "$CC" $BAD_FLAGS "$LOAD" -S edited/reduced.i -o /dev/null 2>&1 | grep -q 'mirverify:call-argument' &&
        ! env -C edited ../result/test.sh
}
expect "a GCC in PATH" 0 'report.txt: the source went' with_imitation :
check "the original passes the test" env -C result ./test.sh
check "a missing semicolon does not" refuses 's/int paid;/int paid/'
check "nor a function with no prototype" refuses '$a int loose(); int call(struct order o) { return loose(o); }'
check "nor an uninitialised variable" refuses 's/return ticket;/int unset; return unset;/'
check "a program that does not fail does" eval '! refuses "s/return !settled/return 0/"'
expect "--run" 0 'report.txt: the source went' with_imitation : --run
check "holds the program to failing" refuses 's/return !settled/return 0/'
check "to succeeding at -O0" refuses 's/return !settled/return 1/'
check "and to defined behaviour" refuses \
    '$a volatile int most = 2147483647; __attribute__((constructor)) void more(void) { most += 1; }'
for line in "^Summary: pass 'postreload'" '^gcc version' 'mirverify:call-argument' ' -O2 .*-S reduced.i' \
    '^The insns before' '^- .*set \(mem' '^The insns after' '^main:' 'call\s+settle' '^status 1' '^status 0'; do
    check "the report has $line" grep -qE "$line" result/report.txt
done
sed -i 's/return !settled/return 0/' log/*/evidence/*/source.i
expect "--run on a program that does not fail" 1 'as it does at -O0' with_imitation : --run

# The real cvise, with only its pass that removes comments.
echo '{"first": [{"pass": "comments"}], "main": [], "last": []}' >passes.json
printf '#!/bin/sh\nexec %s --pass-group-file=%s/passes.json "$@"\n' "$(command -v cvise)" "$PWD" >bin/cvise
echo '/* Nothing needs this. */' | tee -a log/*/evidence/*/source.i >/dev/null
export MADE=$PWD/made PATH=$PWD/bin:$PATH
for folder in 'My Builds' 'x$(touch $MADE)'; do
    mkdir "$folder"
    TMPDIR=$PWD/$folder expect "cvise, in $folder" 0 'report.txt: the source went' \
        env -C "$folder" "$MIRVERIFY_TOOL" reduce --output=real --jobs=1 ../log "$id"
    check "shrinks the source" test "$(wc -c <"$folder/real/reduced.i")" -lt "$(cat log/*/evidence/*/source.i | wc -c)"
    check "and the finding holds" env -C "$folder/real" ./test.sh
done
check "a folder's name is not run" test ! -e made
