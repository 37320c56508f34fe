#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The options of `compare` that concern the solver, and solvers that are broken.
. "$TESTSUITE/lib/compiles.sh"
cp "$TESTSUITE"/mirverify.pairs/rare-square-guard/*.mir .

compare() {
    "$MIRVERIFY_TOOL" compare "$@"
}

# answers FILE: what Z3 says of the obligations between old.mir and FILE.
answers() {
    compare --smt --solver=none old.mir "$1" | z3 -in | sort -u | tr '\n' ' '
}

expect "trials miss the fault" 3 '^only tested$' compare --solver=none old.mir wrong.mir
expect "and do not prove its twin" 3 '^only tested$' compare --solver=none old.mir sound.mir
expect "Z3 finds it" 1 'note: for one input' compare old.mir wrong.mir
expect "and proves the twin" 0 '^same$' compare old.mir sound.mir
if command -v cvc5 >/dev/null; then
    expect "cvc5 finds it" 1 'note: for one input' compare --solver=cvc5 old.mir wrong.mir
    expect "cvc5 proves the twin" 0 '^same$' compare --solver=cvc5 old.mir sound.mir
else
    unsupported cvc5
fi
printf '#!/bin/sh\ntee last-query | z3 -in\n' >other && chmod +x other
expect "any command that reads SMT-LIB will do" 1 'for one input' compare --solver=./other old.mir wrong.mir
expect "what the plugin proves needs no solver" 0 '^same$' compare --solver=missing old.mir old.mir

check "--smt prints a script that holds for the twin" test "$(answers sound.mir)" = 'unsat '
check "and not for the fault" grep -qw sat <<<"$(answers wrong.mir)"
expect "it leaves the status as it is" 0 '^; obligation: only tested$' compare --smt old.mir sound.mir

# broken NAME REGEXP COMMAND
broken() {
    expect "$1" 3 "$2" compare "--solver=$3" old.mir wrong.mir
    check "$1: it is named once, and the pair is only tested" \
        test "$(grep -c '^mirverify: the solver\|^only tested$' output)" = 2
}

touch plain-file
broken "a missing solver" "'missing' was not found" missing
broken "one that is no program" 'cannot be run' ./plain-file
broken "one that crashes" 'crashed: Aborted' "sh -c 'kill -ABRT \$\$'"
broken "one that crashes after its answer" 'crashed' "sh -c 'echo unsat; kill -ABRT \$\$'"
broken "one that says nothing" 'ended with status 0, and gave no answer' true
broken "one that waits for ever" 'gave no answer in 10 seconds' 'sleep 600'
broken "one that prints an error" "printed '\(error\)' in place of an answer" "echo '(error)'"
broken "one that never stops printing" 'prints without end' yes
broken "one that has no model" "answered 'sat', and gave no model" 'echo sat'
expect "one that gives up" 3 'the solver reached its limit' compare '--solver=echo unknown' old.mir wrong.mir

printf '#!/bin/sh\n./other | sed "s/#x[0-9a-f]*/#x0/g; s/#b[01]*/#b0/g"\n' >zeros && chmod +x zeros
expect "a wrong model is no finding" 3 '^only tested$' compare --solver=./zeros old.mir wrong.mir

expect "an empty command" 2 'needs a command' compare --solver= old.mir wrong.mir
expect "too much effort" 2 'from 1 to 100' compare --effort=101 old.mir wrong.mir
