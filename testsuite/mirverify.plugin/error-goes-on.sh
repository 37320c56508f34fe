#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A finding changes nothing but the exit status, and a skipped pass's fault is not blamed on the next.
. "$TESTSUITE/lib/compiles.sh"

# shellcheck disable=SC2034 # compile reads it.
read -ra FAULT <<<"$(inject cprop_hardreg wrong-constant function=first)"
expect "later functions are still checked" 1 ' 2 functions checked' compile FAULT error stats
check "one fault is one finding" test "$(grep -c "error: pass 'cprop_hardreg'" output)" = 1
check "nothing follows a skipped pass" silent compile FAULT skip=cprop_hardreg

compile FAULT -w log=log
expect "-w does not keep it from the log" 1 "pass 'cprop_hardreg'" "$MIRVERIFY_TOOL" report log
expect "the logged captures replay" 1 'mirverify:' \
    "$MIRVERIFY_TOOL" compare log/evidence/*/1.before.mir log/evidence/*/1.after.mir
