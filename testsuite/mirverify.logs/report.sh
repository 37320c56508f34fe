#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# `mirverify report`, mostly on a sample in format version 1, which every release must read.
. "$TESTSUITE/lib/rebuilds.sh"

sample=$HERE/inputs/version-1.jsonl

# edited NAME SED-SCRIPT: a log folder with the sample in it, changed.
edited() {
    mkdir -p "$1" && sed "$2" "$sample" >"$1/builder.jsonl"
}

edited all ''
expect "findings" 1 '^2 bugs in 4 findings; ' report all
cp output expected
check "coverage" grep -q '^2 compiles, 1 more unfinished, 1 more unchecked; 7 functions checked, 1 skipped; 50 pass runs compared, 2 undecided, 0 only tested$' output
for line in '2  too many paths' '1  out of memory' '1  banana: crash.c' '1  GCC 11.3.0' '3  split2'; do
    check "it shows $line" grep -qF "  $line" output
done
check "copies and packages merge" holds \
    '[(b["pass"], b["findings"], len(b["places"]), len(b["packages"])) for b in r["bugs"]] == [("postreload", 3, 2, 2), ("ce3", 1, 1, 1)]' all

same_report() {
    report "$@" >actual 2>&1
    cmp actual expected
}
mkdir -p builders/{one,two} reversed
grep apple "$sample" >builders/one/x.jsonl
grep banana "$sample" >builders/two/x.jsonl
tac "$sample" >reversed/x.jsonl
edited windows '1s/^/\xef\xbb\xbf/; s/$/\r\n/'
check "logs of several builders" same_report builders/two builders/one
check "logs given twice" same_report builders all
check "records in any order" same_report reversed
check "BOM, CRLF and blank lines" same_report windows

edited clean '/finding/d; /b-[23]/d'
edited old '/"ce3"/d; s/x86_64-linux-gnu/x86_64-other-linux/'
expect "clean" 0 '^no findings; 1 function skipped, 2 pass runs undecided$' report clean
for compile in b-2:unchecked b-3:unfinished; do
    edited partial "/finding/d; /${compile%:*}/d"
    expect "an ${compile#*:} compile" 2 "^  banana: 1 ${compile#*:} compile" report partial
done
expect "new since the baseline" 1 "^new bug .*'ce3'" report --baseline=old all
check "and known" grep -q "^known bug .*'postreload'" output
expect "gone since the baseline" 1 "^gone bug .*'ce3'" report --baseline=all old
edited apples /banana/d
expect "not gone, if not rebuilt" 1 "^not-rechecked bug .*'ce3'" report --baseline=all apples
echo pass=ce3 >known
check "suppressed is not gone" holds 'not r["gone"]' --baseline=all --suppress=known all

mkdir empty
expect "an empty folder" 2 'nothing was checked' report empty
expect "an empty baseline" 2 'nothing was checked in the baseline' report --baseline=empty all
expect "no folder" 2 'none: No such file' report none
expect "no argument" 2 'no log folder' report
expect "an unknown format" 2 "unknown format 'xml'" report --format=xml all
expect "an unknown option" 2 "unknown option '--fast'" report --fast all

edited torn '1{N;s/"source".*\n//}'
expect "a torn record is named" 1 '^torn/builder.jsonl:1:1: a torn' report torn
check "and the next is read" grep -q '^2 bugs in 4 findings; the logs are incomplete' output
head -c -20 clean/builder.jsonl >empty/cut.jsonl
expect "a log that is cut short is not clean" 2 '^empty/cut.jsonl:3:1: ' report empty
edited newer '3s/:1,/:99,/'
expect "a newer format" 1 ':3:1: .*log format version 99' report newer
edited negative '/finding/d; s/"checked":5/"checked":-5/'
expect "a count that is none" 2 ':2:1: .*not counts' report negative
edited latin '/finding/d; s/apple/\xe9/'
expect "bytes that are not UTF-8" 2 ':1:1: a torn or damaged' report latin
edited long "s/(GCC)/x$(printf '\xc3\xa9%.0s' {1..2000})/"
check "long names are kept whole" holds 'len(list(r["coverage"]["compilers"])[0]) > 2000' long

expect "HTML" 1 '<div class="before">' report --format=html all
check "has both sides" test "$(grep -cE '<td>the (old|new) insn' output)" = 2
check "and needs no other file" lacks 'src=|href="[^#]|url\(|<script'

odd=$'<script>"\'&\\\e[2J\xff\xc3\xa9$(touch made)'
cp two.c "$odd.c"
SOURCE=$odd.c compile FAULT quiet log=odd "package=$odd"
# shellcheck disable=SC2016 # It is Python.
check "odd names stay text in JSON" holds 'list(r["bugs"][0]["packages"]) == ["<script>\"\x27&\\\x1b[2J\\xff\xe9$(touch made)"]' odd
expect "in HTML" 1 '&#60;script&#62;&#34;&#39;&#38;' report --format=html odd
check "which has no markup from them" lacks '<script'
expect "and on a terminal" 1 '\\x1b\[2J\\xff' report odd
check "which gets no control character" lacks $'\e'
