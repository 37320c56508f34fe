# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016
# Graphviz takes what `dot` writes, and shows findings and names as text.
. "$TESTSUITE/lib/script.sh"

draw() {
    "$MIRVERIFY_TOOL" dot "$1" >graph.dot && dot -Tsvg graph.dot 2>&1
}

expect "a finding is marked" 0 'fill="#b00020">.*bb1 \[mirverify:phi&#45;form\]' \
    draw "$TESTSUITE/mirverify.checks/phi-form.mir"
expect "its sound twin has none" 0 '0 findings' draw "$TESTSUITE/mirverify.checks/phi-form-ok.mir"
check "and nothing red" test "$(grep -c b00020 output)" = 0
expect "every kind of insn and edge" 0 'abnormal' draw "$HERE/inputs/everything.mir"
printf 'mir 1\nfunction "<b>&\\\\N\\xff"\nbb0:\nend\n' >name.mir
expect "a name stays text" 0 'function &lt;b&gt;&amp;\\N\?' draw name.mir
