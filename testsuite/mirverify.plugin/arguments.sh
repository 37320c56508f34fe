#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each setting, as an argument and in MIRVERIFY.
. "$TESTSUITE/lib/compiles.sh"

check "sound code draws nothing" silent compile
expect "stats" 0 \
    '^mirverify: 2 functions checked, 0 skipped; [1-9][0-9]* pass runs compared, [0-9]+ undecided, [0-9]+ only tested$' \
    compile stats
check "stats is one line" test "$(wc -l <output)" = 1

expect "help lists the arguments" 0 '^  skip=PASS' compile help
check "help lists the checks" grep -qE '^  no-pseudo +form +on ' output
sed -n '/^Arguments/,/^$/s/^  \([a-z-]*\).*/\1/p' output >keys
while read -r key; do
    check "docs/plugin.md has $key" grep -q "\`${key}[=\`]" "$TOP/docs/plugin.md"
    check "the manual has $key" grep -qE "^\.BI? ${key//-/\\\\-}(=|$)" "$TOP/docs/mirverify-plugin.7"
done <keys

expect "an unknown argument" 1 "unknown argument 'stat'.* stats, " compile stat
expect "an unknown check" 1 "unknown check 'nope'.* liveness.* no-pseudo" compile disable=store,nope
expect "an unknown level" 1 "level 'some'.*off, rewrites, all" compile lost-location=some
expect "a missing value" 1 "'dump' needs a value" compile dump
expect "a value for a flag" 1 "'quiet' takes" compile quiet=3

warning="warning: pass 'cprop_hardreg' .*\[mirverify:no-pseudo\]"
expect "a finding is a warning" 0 "^two.c:[0-9]+:[0-9]+: $warning" compile FAULT
check "it says where" grep -qE "note: in function 'second', block [0-9]+, insn [0-9]+" output
check "it shows GCC's insn" grep -qE 'note: \([a-z_]*insn' output
expect "-Werror does not promote it" 0 "$warning" compile FAULT -Werror
expect "error fails the compile" 1 "error: pass 'cprop_hardreg'" compile FAULT error
expect "error with quiet says why" 1 'findings fail the compile' compile FAULT error quiet
check "error passes sound code" silent compile error
check "quiet" silent compile FAULT quiet
check "disable" silent compile FAULT disable=all
expect "enable after disable" 0 "$warning" compile FAULT disable=all enable=form

check "function leaves others out" silent compile FAULT 'function=f*'
expect "function takes a glob" 0 "$warning" compile FAULT 'function=s?c*'
expect "others are not counted" 0 ' 1 functions checked, 0 skipped' compile function=first stats

check "skip" silent compile FAULT skip=cprop_hardreg
check "a stretch" silent compile FAULT skip=postreload..bbro
expect "skip spares other passes" 0 "$warning" compile FAULT skip=reload..postreload
expect "skipping is counted" 0 ' 0 functions checked, 2 skipped' compile skip=reload stats
expect "reasons" 0 "'first' is skipped at pass 'reload': .*skip=" compile skip=ira reasons
expect "an unknown pass" 1 "unknown pass 'split' .* split2 " compile skip=split
expect "a backward stretch" 1 "'bbro' runs after 'reload'" compile skip=bbro..reload

read -ra early_fault <<<"$(inject combine wrong-operator function=second)"
for pass in expand cse1 combine; do
    expect "from=$pass" 0 "warning: pass 'combine' " compile "from=$pass" "${early_fault[@]}"
done
for pass in outof_cfglayout ira reload postreload; do
    check "from=$pass leaves out combine" silent compile "from=$pass" "${early_fault[@]}"
    expect "and does not count it" 0 ' 2 functions checked, 0 skipped' compile "from=$pass" stats
done
expect "from a late pass" 0 "$warning" compile FAULT from=cprop_hardreg
expect "from a pass that does not run" 0 "$warning" compile FAULT from=sms
expect "an unknown first pass" 1 "unknown pass 'cse' in from.* expand .* cse1 " compile from=cse
check "an early pass can be skipped" silent compile from=expand skip=combine "${early_fault[@]}"

MIRVERIFY=$'  stats\tfunction=first ' expect "MIRVERIFY" 0 ' 1 functions' compile
MIRVERIFY=disable=store,branch,stats,function=first expect "with commas" 0 ' 1 functions' compile
MIRVERIFY="log='a b,stats'" check "with quotes" silent compile
check "quotes keep a word whole" test -d 'a b,stats'
MIRVERIFY=function=first expect "an argument wins" 0 ' 0 functions' compile function=none stats
MIRVERIFY=quiet expect "and undoes a flag" 0 "$warning" compile FAULT quiet=no
MIRVERIFY=skip=of_another_target check "MIRVERIFY may name any pass" silent compile
MIRVERIFY=lod=x expect "a mistake in MIRVERIFY" 1 "in MIRVERIFY: unknown argument 'lod'" compile
MIRVERIFY="log='x" expect "an open quote" 1 'quote is not closed' compile
compile log=a=b=c
check "a value may hold =" test -d a=b=c

echo 'int broken(void) { return missing; } int sound(void) { return 1; }' >broken.c
SOURCE=broken.c expect "nothing is done after an error" 1 ' 0 functions checked, 0 skipped' compile stats

{ echo '# 1 "system.h" 3' && cat two.c; } >system.i
SOURCE=system.i expect "system headers do not hide it" 0 "^system.h:.*$warning" compile FAULT
