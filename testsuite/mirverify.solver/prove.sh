#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What a log keeps for `prove`, and what `prove` and `report` make of it.
. "$TESTSUITE/lib/rebuilds.sh"
cp "$HERE/inputs/rare.c" .
chmod a+rX . rare.c

# plant LOG FUNCTION [SETTING...]: compiles $SOURCE, or rare.c, with a fault that trials miss.
plant() {
    local fault
    read -ra fault <<<"$(inject cse1 rare-square "function=$2")"
    SOURCE=${SOURCE:-rare.c} compile quiet "log=$1" "${fault[@]}" "${@:3}"
}

count_files() {
    [ "$(find "$1" -name "$2" | wc -l)" = "$3" ]
}

# A solver that notes each query in ./asked.
printf '#!/bin/sh\necho >>%s/asked\nexec z3 "$@"\n' "$PWD" >z3-counted && chmod +x z3-counted

SOURCE=rare.c compile log=clean
check "a compile with nothing open keeps no evidence" test ! -e clean/evidence
expect "and leaves prove nothing to do" 0 '^0 pass runs were open' tool prove clean

plant log blend
if ! holds 'r["coverage"]["tested"] == 1 and r["findings"] == 0' log; then
    unsupported "this compiler's code shows the planted fault to trials"
    exit
fi
cp -a log fresh
expect "report says that prove has work left" 0 "'mirverify prove' has 1 pass run left" report log
check "an obligation has no name from the source" \
    test -z "$(grep -l 'blend\|colour\|rare' log/evidence/*.obligations/*.smt2)"
warning="^rare.c:5:[0-9]+: warning: pass 'cse1' changes the result .*\[mirverify:result\]"
expect "prove finds the fault" 1 "$warning" tool prove --solver=./z3-counted log
check "and shows an input" grep -q 'note: for one input' output
check "report has the finding, with its function, pass and position" holds '(
    (r["findings"], r["bugs"][0]["pass"]) == (1, "cse1") and not r["incomplete"]
    and r["bugs"][0]["places"][0]["function"] == "blend"
    and r["bugs"][0]["places"][0]["position"].startswith("rare.c:5:")
    and r["coverage"]["tested"] == r["coverage"]["left-to-prove"] == 0
    and r["coverage"]["proved"] == r["coverage"]["compared"] - 1)' log
rm asked
expect "a second run has the same status" 1 ' 1 refuted' tool prove --solver=./z3-counted log
check "and asks nothing" test ! -e asked
cp -a log copy
check "a proved log that is given twice counts once" holds 'r["findings"] == 1' log copy
check "logs that are not proved yet do not show the bug to be gone" \
    holds 'r["since-baseline"]["not-rechecked"] == 1' --baseline=log fresh

read -ra fault <<<"$(inject cse1 rare-square function=blend)"
mkdir tools
# shellcheck disable=SC2016 # The imitation of cvise expands them.
printf '#!/bin/sh\nshift $(($# - 1))\nsed -i /mingle/,/^}/d "$1"\n' >tools/cvise
chmod +x tools/cvise
PATH=$PWD/tools:$PATH expect "reduce shrinks the finding" 0 'the source went from' \
    tool reduce --output=reduced "--gcc=$CC ${fault[*]}" log "$(bug_in log)"
check "to less" lacks mingle reduced/reduced.i
check "and its report has the warning" grep -q "warning: pass 'cse1' changes" reduced/report.txt
check "and the insns" grep -q '^The insns after the pass' reduced/report.txt
expect "without the fault it does not reproduce" 1 'does not reproduce' \
    tool reduce --output=sound "--gcc=$CC" log "$(bug_in log)"

cp -a fresh twice
plant twice mingle
check "one rewrite in two functions is stored once" count_files twice '*.smt2' 1
check "and so is the source" count_files twice source.i 1
expect "and asked once, with a finding in each" 1 ' 2 refuted, 0 still open; 1 obligations' \
    tool prove --jobs=2 twice

plant sound bounded
cp -a sound open
expect "--strict refuses what is only tested" 2 "run 'mirverify prove'" report --strict sound
expect "prove proves a sound change" 0 ' 1 proved, 0 refuted, 0 still open' tool prove sound
expect "and --strict then passes" 0 'proved \(100.00%\)$' report --strict sound

mkdir merged && cp -a sound merged/one
plant merged/two bounded
expect "one builder's answers serve another's log" 0 ' 2 proved.*; 0 obligations' tool prove merged

# again NAME STATUS REGEXP [OPTION...]: proves ./again.
again() {
    expect "$1" "$2" "$3" tool prove "${@:4}" again
}

reopen() {
    rm -rf again && cp -a "${1:-open}" again
}

reopen
again "a missing solver leaves it open" 3 "solver 'no-such-solver' was not found" --solver=no-such-solver
again "so does one that crashes" 3 'crashed: Segmentation fault' "--solver=sh -c 'kill -SEGV \$\$'"
again "and one that says nothing" 3 'gave no answer' --solver=true
again "and none" 3 ' 1 still open' --solver=none
check "none of which is recorded" holds 'r["coverage"]["left-to-prove"] == 1' again
again "a solver that gives up leaves it open" 3 ' 1 still open' '--solver=echo unknown'
check "with no work left" holds 'r["coverage"]["left-to-prove"] == 0 < r["coverage"]["tested"]' again
again "and is not asked again" 3 '; 0 obligations' '--solver=echo unknown'
again "unless with more effort" 3 '; [1-9] obligations' '--solver=echo unknown' --effort=2
again "a model that is made up is no finding" 3 "answered 'sat', and gave no model" '--solver=echo sat'
again "another solver is asked" 0 ' 1 proved'

# shellcheck disable=SC2016 # This solver answers one query, and stops prove at the second.
printf '#!/bin/sh\n[ -e asked ] && kill -INT "$(cat pid)" && exec sleep 5\nexec ./z3-counted "$@"\n' \
    >z3-once && chmod +x z3-once
reopen fresh && cp -a open again/more && rm -f asked
# shellcheck disable=SC2016 # The inner shell expands them.
expect "an interrupt stops prove" 130 '' env --default-signal=INT \
    sh -c 'echo $$ >pid; exec "$0" prove --jobs=1 --solver=./z3-once again' "$MIRVERIFY_TOOL"
check "with its first answer in the log" test "$(cat again/*.proofs.jsonl again/*/*.proofs.jsonl \
    2>/dev/null | grep -c '"answer"')" = 1
again "and the next run finishes" 1 ' 1 proved, 1 refuted, 0 still open'

reopen
sed -i 's/"tested":1/"tested":0/; s/"undecided":{}/"undecided":{"why":1},"undecided-runs":[{"reason":"why"}]/
    s/"verdict":"tested"\(.*\),"obligations":[^]]*]/"verdict":"undecided"\1/' again/*.jsonl
again "an undecided run is compared again from its captures" 0 ' 1 proved.* 1 pass runs replayed'
check "and is then not undecided" holds '(not r["coverage"]["undecided"]
    and not r["coverage"]["undecided-runs"] and not r["coverage"]["undecided-because"])' again

reopen && sed -i 's/$/\r/' again/*.jsonl again/evidence/*/*.smt2
again "CRLF does no harm" 0 ' 1 proved.* 0 pass runs replayed'
reopen fresh && sed -i 's/(check-sat)/(assert false)(check-sat)/' again/evidence/*/*.smt2
again "a damaged obligation is named, and proves nothing" 1 'smt2: this obligation is damaged'
reopen fresh && rm -r again/evidence
again "missing files are named" 3 'files of 1 of them are missing'
reopen fresh && rm -r again/evidence && ln -s ../fresh/evidence again/evidence
again "a link is not followed" 3 'files of 1 of them are missing'
reopen && ln -s ../elsewhere "$(echo again/*.jsonl | sed 's/jsonl$/proofs.jsonl/')"
again "nor written through" 2 'cannot write .*no regular file'
mkdir empty
expect "a folder with no logs is bad input" 2 'empty has no logs' tool prove empty
expect "so is a number of jobs" 2 "takes a number" tool prove --jobs=0 open

reopen && script -qec "$MIRVERIFY_TOOL prove again" /dev/null >terminal </dev/null
check "a terminal gets a progress line" grep -q 'mirverify: 0 of [0-9]* obligations' terminal

cp rare.c secret.c && chmod 600 secret.c
SOURCE=secret.c plant private blend
expect "a private source is proved" 1 '' tool prove private
check "and nothing that others can read tells of its code" test -z "$(
    find private -type f -perm /044 -exec grep -l '"blend"\|colour\|BitVec\|mult:' {} +)"

# The tally of the folder's quota has a byte for each block of 4 KiB.
reopen && rm -r again/*.jsonl again/evidence/*/*
truncate -s 64K "$(echo again/evidence/*.obligations)/blocks-used"
plant again bounded
check "a full folder takes no captures" count_files again '*.mir' 0
again "but still takes obligations" 0 ' 1 proved'
truncate -s 80K again/evidence/*.obligations/blocks-used
plant again blend
again "up to a limit, after which a run stays open" 3 ' 1 still open'
check "for that reason" grep -q 'quota had no room' again/*.proofs.jsonl

expect "run keeps the same" 0 '' run "$CC" -O2 -S rare.c "${fault[@]}"
expect "for prove" 1 "$warning" tool prove log
check "whose records leave the run whole" holds 'r["findings"] == 1 and not r["incomplete"]' log
