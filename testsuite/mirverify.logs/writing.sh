#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What a log holds, and that no trouble with it fails a compile or passes for a clean run.
. "$TESTSUITE/lib/rebuilds.sh"

mkdir -p debian && echo 'fruit (1.0-1) unstable; urgency=low' >debian/changelog
for i in {1..16}; do
    compile log=parallel "-DNUMBER_$i" &
done
wait
check "parallel compiles tear nothing" python3 -c '
import glob, json
records = [json.loads(line) for path in glob.glob("parallel/*.jsonl") for line in open(path)]
assert len(records) == 32 and all(r["mirverify-log"] == 2 and r["package"] == "fruit" for r in records)
assert len({tuple(r["command"]) for r in records if r["record"] == "start"}) == 16'
check "coverage adds up" holds 'r["coverage"]["compiles"] == 16 and r["coverage"]["checked"] == 32' parallel
check "the compiler is named" holds "'$TARGET' in list(r['coverage']['compilers'])[0]" parallel
compile log=skips skip=reload
expect "reasons are kept" 2 '2  a pass that changed it is in skip=' report skips

mkdir tree && echo '#define SECOND second' >tree/names.h
{ echo '#include <names.h>' && sed s/second/SECOND/ two.c; } >tree/main.c
SOURCE=tree/main.c compile FAULT quiet log=kept -Itree -MD -MFtree/main.d
check "keeping the source writes nothing else" test ! -e tree/main.d
rm -r tree && mv kept moved
check "the source is preprocessed" grep -q '^int second' moved/evidence/*/source.i
expect "the capture replays" 1 'mirverify:no-pseudo' "$MIRVERIFY_TOOL" check moved/evidence/*/1.after.mir
expect "a moved log finds its files" 1 'source: +moved/evidence/.*/source.i' report moved
"$GCC" -O2 -S -xc - -o two.s "-fplugin=$MIRVERIFY_PLUGIN" -fplugin-arg-mirverify-{quiet,log=piped} "${FAULT[@]}" <two.c
expect "standard input cannot be kept" 1 'no source: .*standard input' report piped
if [ -n "$GFORTRAN" ]; then
    printf 'subroutine second(a, b)\ninteger a, b\na = a - b\nend\n' >second.f90
    GCC=$GFORTRAN SOURCE=second.f90 compile FAULT quiet log=fortran -fno-underscoring
    check "plain Fortran is copied" cmp second.f90 fortran/evidence/*/source.f90
    { echo '#define NAME second' && sed s/second/NAME/ second.f90; } >macros.F90
    GCC=$GFORTRAN SOURCE=macros.F90 compile FAULT quiet log=macros -fno-underscoring
    check "other Fortran is preprocessed" grep -q 'subroutine second' macros/evidence/*/source.f90
fi

echo '#include "missing.h"' >fatal.c
SOURCE=fatal.c compile log=fatal 2>/dev/null
check "a fatal error is an end" holds 'r["coverage"]["failed"] == 1 and not r["coverage"]["unfinished"]' fatal

# stopped_by SIGNAL: the compiler waits for a header that never comes, and is sent the signal.
stopped_by() {
    exec 3<>never.h
    SOURCE=waits.c compile "log=$1" 2>/dev/null 3>&- &
    while kill -0 $! 2>/dev/null && ! grep -qs start "$1"/*.jsonl; do
        sleep 0.1
    done
    kill "-$1" "$(sed 's/.*"compile":"[^"]*-\([0-9]*\)".*/\1/' "$1"/*.jsonl)"
    exec 3>&-
    wait
    holds 'r["coverage"]["unfinished-compiles"] == {"fruit: waits.c": 1}' "$1"
}
mkfifo never.h && echo '#include "never.h"' >waits.c
check "a killed compile is unfinished" stopped_by KILL
check "so is one that crashes" stopped_by SEGV

expect "an unwritable log" 0 "cannot write the log in 'two.c/log': Not a directory" compile log=two.c/log
check "is silent when quiet" silent compile quiet log=two.c/log log-failures=failures
check "but is noted" grep -q 'Not a directory' failures
expect "and marked" 1 'could not be written' report .
remove_marks

fill_disk() (
    ulimit -f "$(($(cat full/*.jsonl | wc -c) / 1024 + 1))"
    for i in 1 2 3; do
        "$GCC" -S two.c -o /dev/null "-fplugin=$MIRVERIFY_PLUGIN" -fplugin-arg-mirverify-{quiet,log=full} || exit
    done
)
compile log=full
check "a full log fails no compile" fill_disk
expect "and is not clean" 2 'logs are incomplete' report full
compile log=full quiet FAULT
expect "what follows a torn record is read" 1 'mirverify:no-pseudo' report full
