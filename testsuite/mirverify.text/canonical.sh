# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016
# Every field prints back, and files that are saved in other ways read the same.
. "$TESTSUITE/lib/script.sh"

sample=$HERE/inputs/everything.mir
prints_as_sample() {
    "$MIRVERIFY_TOOL" print - | cmp - "$sample"
}

check "every field prints back" prints_as_sample <"$sample"
sed 's/$/\r/' "$sample" | check "CRLF" prints_as_sample
printf '\xef\xbb\xbf' | cat - "$sample" | check "a byte order mark" prints_as_sample
sed 's/^  /\t/; s/ \[/\t[/g; s/$/ \t/' "$sample" | check "tabs" prints_as_sample
sed G "$sample" | check "blank lines" prints_as_sample
sed 's/$/ ; a "comment/; 1i # another' "$sample" | check "comments" prints_as_sample
head -c -1 "$sample" | check "no final newline" prints_as_sample

prints_back() {
    "$MIRVERIFY_TOOL" print "$1" | cmp - "$1"
}
check "the fields of version 2 print back" prints_back "$HERE/inputs/premises.mir"
for version in 1 2; do
    dump=$HERE/inputs/dump-version-$version.mir
    check "a dump of version $version prints back" prints_back "$dump"
    expect "a dump of version $version is clean" 0 '1 functions checked' \
        "$MIRVERIFY_TOOL" check --stats "$dump"
done

sed -n '/^mir 2$/,/^end$/p' "$TOP/docs/mir.md" >manual.mir
expect "the manual's example is clean" 0 '1 functions checked' \
    "$MIRVERIFY_TOOL" check --stats manual.mir
"$MIRVERIFY_TOOL" print manual.mir >printed.mir
expect "edges are derived" 0 'successors branch bb2, fallthrough bb1' cat printed.mir
expect "modes are carried to later uses" 0 'phi %2:SI, bb0, %1:SI, bb1' cat printed.mir
expect "a full disk is an error" 2 'cannot write' \
    sh -c '"$MIRVERIFY_TOOL" print manual.mir >/dev/full'
