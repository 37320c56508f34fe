#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Every release must read the samples of each format whole, and give their bugs the same IDs.
. "$TESTSUITE/lib/rebuilds.sh"

old=$HERE/inputs/release-0.1.jsonl
new=$HERE/inputs/release-0.2.jsonl

# has_ids LOG ID...: these are the IDs of its bugs and their places, and no record is damaged.
has_ids() {
    holds "[i['id'] for b in r['bugs'] for i in [b] + b['places']] == '${*:2}'.split() and not r['coverage']['damaged-records']" "$1"
}
check "format 1" has_ids "$HERE/inputs/version-1.jsonl" d83a93991b ad31c2da5b 6d4df8d91c b7475af16f c9c443d277
check "release 0.1" has_ids "$old" 209f15122b c7d6338a94 840660b060 7715513b6b
check "release 0.2" has_ids "$new" 0e2456d1a9 db50cb75fd 21d358ee57 7bcfd76709

expect "format 1 serves as a baseline" 0 '; 0 new and 0 gone since the baseline$' report --baseline="$old" --fail-on=new "$new"
sed 's/"line":/&1/' "$new" >moved.jsonl
expect "when lines have moved too" 0 '; 0 new and 0 gone' report --baseline="$old" --fail-on=new moved.jsonl
for log in "$old" "$new"; do
    sed 's/"line":/&1/; s/scale/other/g' "$log" >other.jsonl
    expect "its fault at a return hides none in another function (${log##*/})" 1 "^new bug .*result" \
        report --baseline="$old" --fail-on=new other.jsonl
done
{ cat "$old" && sed 's/"line":/&1/; s/scale/other/g; s/builder-/other-/g' "$old"; } >both.jsonl
expect "even if that one is still there" 1 "^new bug 840660b060" report --baseline="$old" --fail-on=new both.jsonl
grep -v '"finding"' "$old" >sound.jsonl
expect "a whole log in format 1 is clean" 0 '^no findings$' report sound.jsonl
expect "but tells --strict of no proofs" 2 'no count of proofs' report --strict sound.jsonl

echo id=d83a93991b >known
expect "a bug's ID suppresses all of it" 1 '^1 bug in 1 finding, 3 suppressed' report --suppress=known "$HERE/inputs/version-1.jsonl"
