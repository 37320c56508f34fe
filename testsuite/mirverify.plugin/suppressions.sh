#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# suppress=FILE in the plugin, and --suppress=FILE in the report.
. "$TESTSUITE/lib/compiles.sh"

cp "$HERE/inputs/version-1.suppressions" known
check "a known finding is silent, and no error" silent compile FAULT suppress=known error log=hushed
expect "it is counted" 0 '^mirverify: 1 findings suppressed' compile FAULT suppress=known stats
check "unused entries are listed" grep -q '^known:5:1: unused suppression: check=store' output
check "used ones are not" lacks '^known:4'
expect "the report counts it" 0 'no findings, 1 suppressed' "$MIRVERIFY_TOOL" report hushed

compile FAULT quiet log=log
expect "the report suppresses too" 0 'no findings, 1 suppressed' "$MIRVERIFY_TOOL" report --suppress=known log
check "and lists the unused" holds '[u["line"] for u in r["unused-suppressions"]] == [5]' --suppress=known log

with() {
    printf '%b' "$1" >entries
    compile FAULT suppress=entries
}

for key in check=store pass=reload function=first file=wo.c 'target=none-*' id=0123456789 package=none compiler=1.2.3; do
    expect "$key does not match" 0 'mirverify:no-pseudo' with "$key"
done
expect "all conditions must hold" 0 'mirverify:no-pseudo' with 'check=no-pseudo function=first'
SOURCE=$PWD/two.c check "the tail of a path matches" silent with 'file=two.c'
check "BOM, CRLF, tabs and blank lines" silent with '\xef\xbb\xbf# known\r\n\r\n\tcheck=no-pseudo\t\r\n'
expect "an empty file" 0 'mirverify:no-pseudo' with ''

MIRVERIFY=package=fig check "package" silent with 'package=f?g'
check "compiler, by its release" silent with "compiler=$("$GCC" -dumpfullversion)"
printf 'package=fig compiler="%s *"\n' "$("$GCC" -dumpfullversion)" >entries
compile FAULT quiet log=figs package=fig
expect "both, in the report" 1 '^1 bug in 1 finding, 1 suppressed' "$MIRVERIFY_TOOL" report --suppress=entries log figs

cp "$HERE/inputs/version-2.suppressions" known
expect "format 2" 0 '^mirverify: 1 findings suppressed' compile FAULT suppress=known stats
check "where an entry runs to a blank line" grep -q '^known:7:1: unused suppression: check=no-pseudo function=first$' output
expect "so two need one between them" 1 "entries:3:1: 'pass' .*put a blank line" with 'mirverify-suppressions 2\npass=a\npass=b'
expect "in format 1 an indented line continues an entry" 0 'mirverify:no-pseudo' with 'check=no-pseudo\n    function=first'
check "unless it repeats a key" silent with 'function=first\n    function=second'
check "and other lines are entries" silent with 'check=store\nfunction=second'
expect "of which the tool warns" 0 '^entries:2:1: warning: .*entry of its own' "$MIRVERIFY_TOOL" report --suppress=entries log

expect "a mistyped ID" 1 "entries:1:1: '12345' is not an ID" with 'id=12345'
expect "an unknown key" 1 "entries:2:13: unknown key 'pas'" with '\ncheck=store pas=x'
expect "an unknown check" 1 "entries:1:1: no check matches 'stroe'" with 'check=stroe'
expect "no key" 1 "entries:1:1: expected KEY=GLOB, found 'store'" with 'store'
expect "no value" 1 "entries:1:1: 'file' needs a value" with 'file='
expect "a key twice" 1 "entries:1:8: 'pass' is given twice" with 'pass=a pass=b'
expect "an open quote" 1 'entries:1:1: a quote is not closed' with 'file="a\npass=b"'
expect "UTF-16" 1 'entries:1:2: a NUL byte' with 'c\0h\0'
expect "a newer format" 1 'entries:1:1: .*format version 99' with 'mirverify-suppressions 99'
expect "the report names the line too" 2 '^entries:1:1: ' "$MIRVERIFY_TOOL" report --suppress=entries log
expect "no file" 1 "cannot read the suppressions in 'none'" compile suppress=none
expect "an endless file" 1 'File too large' compile suppress=/dev/zero
