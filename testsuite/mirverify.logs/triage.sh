#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What a report says of coverage, and how it tells bugs apart and compares them with a baseline.
. "$TESTSUITE/lib/rebuilds.sh"

first_line() {
    report "$@" | head -1
    return "${PIPESTATUS[0]}"
}

compile log=whole package=apple
compile log=off package=pear disable=all
expect "disable=all checks nothing" 2 '^nothing was checked' report off
expect "and spoils a rebuild" 2 'pear: 1 unchecked compile: .*every check is switched off' report whole off
expect "the stats line agrees" 0 ' 0 functions checked, 2 skipped' compile disable=all stats
for setting in disable=store function=first skip=cprop_hardreg; do
    compile "log=narrow-${setting%=*}" package=pear "$setting"
    expect "$setting is in the first line" 0 "narrowed by $setting" first_line whole "narrow-${setting%=*}"
    expect "and fails --strict" 2 'pear: 1 package with narrowed settings' report --strict "narrow-${setting%=*}"
done
compile log=wide disable=store enable=all
check "settings that lose no check are not narrowed" holds 'not r["coverage"]["narrowed"]' wide

# with_counts NAME MEMBERS: a log of one compile, whose other counts are all proved.
with_counts() {
    mkdir "$1" && python3 -c '
import json, sys
print(json.dumps({"mirverify-log": 2, "record": "end", "compile": "c", "package": "plum", "source": "p.c",
    "checked": 3, "skipped": {}, "compared": 9, "undecided": {}, "tested": 0} | json.loads(sys.argv[1])))' "$2" >"$1/x.jsonl"
}
with_counts proved '{}'
with_counts tested '{"tested": 2}'
with_counts skipped '{"skipped": {"out of memory": 1}}'
with_counts undecided '{"undecided": {"the code is malformed": 1}}'
expect "all proved passes --strict" 0 '^no findings$' report --strict proved
for gap in 'tested:2 pass runs only tested' 'skipped:1 function skipped' 'undecided:1 pass run undecided'; do
    expect "${gap#*:}" 0 "^no findings; ${gap#*:}$" first_line "${gap%:*}"
    expect "fails --strict" 2 '^  plum: [12] ' report --strict "${gap%:*}"
done
tool run --log=idle --package=quince -- true 2>/dev/null
expect "a build that compiles nothing is shown" 0 '1 package with no function' first_line proved idle
expect "and fails --strict" 2 'quince: 1 package with no function' report --strict proved idle

compile log=gaps package=pear skip=reload
expect "coverage by package" 0 '^ +1 +0 +0 +2 +0 +[0-9]+ +[0-9]+ +[0-9]+ +0  apple$' report whole gaps
check "in JSON" holds '{name: row["skipped"] for name, row in r["coverage"]["by-package"].items()} == {"apple": 0, "pear": 2}' whole gaps
check "a skipped function has its name, pass and reason" grep -qE \
    "^  pear: two.c: 'second' at pass 'reload': .*skip= \[skipped-pass\]$" output
expect "explain knows the reason" 0 'was not verified' tool explain skipped-pass
expect "and lists the reasons" 0 '^  out-of-memory ' tool explain reasons
explains_each_reason() {
    tool explain reasons | tail -n +2 | while read -r id text; do
        test "$(tool explain "$id" | head -1)" = "$id: $text" || exit
    done
}
check "and each is explained" explains_each_reason
compile log=spoiled quiet FAULT
check "so has an undecided run, and the log has them" holds \
    '[(g["function"], g["pass"], "reason-id" in g) for g in r["coverage"]["undecided-runs"]] == [("second", "cprop_hardreg", True)]' spoiled

cat >returns.c <<'END'
int scale(int a, int b) { return a * b + 77; }
int spread(int a, int b, int c) { return (a - b) * c; }
END
# planted LOG FAULT FUNCTION [WORD...]
planted() {
    # shellcheck disable=SC2046 # A list of flags.
    SOURCE=${SOURCE:-returns.c} compile quiet "log=$1" package=apple $(inject cprop_hardreg "$2" "function=$3") "${@:4}"
}
planted constant wrong-constant scale
planted operator wrong-operator spread
expect "two faults at a return" 1 '^2 bugs in 2 findings' report constant operator
expect "one does not hide the other" 1 '^new bug' report --baseline=constant --fail-on=new operator
{ echo && sed 's/scale/grow/; s/77/91/' returns.c; } >again.c
SOURCE=again.c planted again wrong-constant grow -fno-strict-aliasing
expect "the same fault elsewhere is one bug" 1 '^1 bug in 2 findings' report constant again
check "with the flags that its compiles share" grep -qE '^  flags: .* -O2( |$)' output
check "and no others" lacks 'flags:.*no-strict-aliasing'
expect "on the page too" 1 'Shared flags</dt><dd><code>.* -O2' report --format=html constant again

expect "--fail-on=new passes what is known" 0 '^known bug' report --baseline=constant --fail-on=new again
check "but does not call it clean" holds 'r["verdict"] == "known-findings"' --baseline=constant --fail-on=new again
expect "without it, that fails" 1 '^known bug' report --baseline=constant again
expect "what is known does not outrank incomplete" 2 'incomplete' report --baseline=constant --fail-on=new again off
expect "with no baseline all are new" 1 '^bug' report --fail-on=new again
expect "an unknown value" 2 "takes 'any' or 'new'" report --fail-on=old again

# since NAME STATUS [WORD...]: what has become of the bug in 'scale', after a compile with no fault.
since() {
    rm -rf later
    SOURCE=${SOURCE:-returns.c} compile log=later package=apple "${@:3}"
    expect "$1" 0 "^$2 bug" report --baseline=constant later whole
}
since "a bug is gone if its function is checked again" gone
SOURCE=$PWD/returns.c since "wherever the source is" gone
since "and from the first pass on" gone from=expand
SOURCE=again.c since "not if only other files are" not-rechecked
since "or other functions" not-rechecked function=spread
since "or another package" not-rechecked package=pear
since "or the function is not compiled" not-rechecked -Dscale=other
since "or it is skipped" not-rechecked skip=reload
since "or checking starts after its pass" not-rechecked from=bbro
since "or the check is off" not-rechecked disable=result

mkdir -p {old,new}/{one,two}
for folder in {old,new}/{one,two}; do
    cp returns.c "$folder"
done
SOURCE=old/one/returns.c planted namesakes wrong-constant scale
SOURCE=old/two/returns.c compile log=namesakes package=apple
for path in new/two new/one/../two; do
    SOURCE=$path/returns.c compile log=rebuilt package=apple
done
expect "another file of the same name does not count" 0 '^not-rechecked bug' report --baseline=namesakes rebuilt
SOURCE=new/one/returns.c compile log=rebuilt package=apple
expect "until both are checked again" 0 '^gone bug' report --baseline=namesakes rebuilt

for id in $(report constant | grep -oE '(bug|ID) [0-9a-f]{10}' | cut -d' ' -f2); do
    echo "id=$id" >known
    expect "id= in the report" 1 '^1 bug in 1 finding, 1 suppressed' report --suppress=known constant operator
    rm -rf hushed && planted hushed wrong-constant scale suppress=known
    expect "and in the plugin" 0 '^no findings, 1 suppressed' report hushed
done

for i in {1..31}; do
    sed -E "s/\b(order|next_ticket|quote|settle|main)\b/&$i/g; s/^int main/__attribute__((cold)) &/" bad.c
done >repeats.c
# GCC compiles a function after those that it calls.
echo "int last(void) { return $(printf 'main%d() * ' {1..31}) 77; }" >>repeats.c
if [ -z "$PLANTED" ]; then
    # shellcheck disable=SC2086 # A list of flags.
    SOURCE=repeats.c planted repeats wrong-operator last $BAD_FLAGS -fno-ipa-icf
    check "repeats of one bug leave the next its evidence" holds \
        '[(b["findings"], b["example"]["number"] > 31, "after-mir" in b) for b in r["bugs"]] == [(31, False, True), (1, True, True)]' repeats
    check "and are held to a quota" test "$(find repeats -name '*.after.mir' | wc -l)" = 22
    expect "a long list of places is cut short" 1 '^ +and 21 more$' report repeats
    expect "and folds away on the page" 1 '<details><summary>Places \(31\)' report --format=html repeats
    check "where a short one is open" grep -qF '<details open><summary>Places (1)' output
else
    unsupported "repeats of a real bug"
fi
