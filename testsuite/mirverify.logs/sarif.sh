#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# `report --format=sarif`. If SARIF_SCHEMA names the published schema, every document is validated.
. "$TESTSUITE/lib/rebuilds.sh"

sample=$HERE/inputs/version-1.jsonl

# sarif EXPRESSION ARGUMENT...: whether a Python expression is true of the SARIF report.
sarif() {
    local expression=$1
    shift
    report --format=sarif "$@" >report.sarif
    python3 -c '
import json, sys
document = json.loads(open("report.sarif", "rb").read().decode())
(run,) = document["runs"]
(invocation,) = run["invocations"]
results, rules = run["results"], run["tool"]["driver"]["rules"]
notes = [(n["level"], n["descriptor"]["id"]) for n in invocation["toolExecutionNotifications"]]
spots = [r["locations"][0]["physicalLocation"] for r in results]
states = sorted((r["properties"]["pass"], r.get("baselineState"), r["kind"], r["level"]) for r in results)
sys.exit(0 if eval("(%s)" % sys.argv[1]) else json.dumps([results, invocation])[:3000])' "$expression" &&
        { [ -z "${SARIF_SCHEMA:-}" ] || /usr/bin/python3 -m jsonschema -i report.sarif "$SARIF_SCHEMA"; }
}

# edited NAME SED-SCRIPT: the sample, changed, in NAME.jsonl.
edited() {
    sed "$2" "$sample" >"$1.jsonl"
}

fingerprints() {
    report --format=sarif "$@" | grep -o '"mirverifyPlace/v1":"[^"]*"' | sort
}

expect "the status is that of the text" 1 '"version": "2.1.0"' report --format=sarif "$sample"
check "a result for each place" sarif 'sorted(r["occurrenceCount"] for r in results) == [1, 1, 2] and
    {state[1:] for state in states} == {(None, "fail", "warning")}' "$sample"
check "each has its rule" sarif 'all(rules[r["ruleIndex"]]["id"] == r["ruleId"] for r in results) and
    all(rule["shortDescription"]["text"] for rule in rules)' "$sample"
edited later 's/"check":"[^"]*"/"check":"later"/'
check "a later release's check has none" sarif 'results and not any("ruleIndex" in r for r in results)' later.jsonl

fingerprints "$sample" >expected
check "fingerprints tell places apart" test "$(uniq expected | wc -l)" = 3
edited moved 's/"line":/&10/; s,"file":",&elsewhere/,'
check "and survive moved lines and folders" cmp expected <(fingerprints moved.jsonl)
tac "$sample" >reversed.jsonl
check "and the order of records" cmp expected <(fingerprints reversed.jsonl)

edited old '/"ce3"/d'
edited apples /banana/d
check "new and unchanged" sarif '[s[:2] for s in states] == [("ce3", "new")] + [("postreload", "unchanged")] * 2' \
    --baseline=old.jsonl "$sample"
check "absent" sarif 'states[0] == ("ce3", "absent", "pass", "none")' --baseline="$sample" old.jsonl
check "not checked again is open, and not absent" sarif 'states[0] == ("ce3", "unchanged", "open", "none")' \
    --baseline="$sample" apples.jsonl

edited unchecked /finding/d
check "an incomplete rebuild is no success" sarif 'not results and not invocation["executionSuccessful"] and
    {("error", "unchecked"), ("error", "unfinished")} <= set(notes)' unchecked.jsonl
edited whole '/finding/d; /b-[23]/d'
check "a whole one is, and shows its gaps" sarif 'invocation["executionSuccessful"] and
    {("warning", "skipped"), ("warning", "undecided")} <= set(notes)' whole.jsonl
check "which fail --strict" sarif 'not invocation["executionSuccessful"]' --strict whole.jsonl
mkdir empty
check "nothing checked" sarif 'not invocation["executionSuccessful"] and ("error", "verdict") in notes' empty
compile quiet log=narrowed skip=pro_and_epilogue
check "narrowed settings" sarif '("warning", "narrowed") in notes and ("note", "skipped-functions") in notes' narrowed

mkdir -p project/{objects,sources}
cp two.c 'project/sources/a b#é.c'
(cd project/objects && SOURCE='../sources/a b#é.c' compile FAULT quiet log=../../log)
check "a path starts at the working directory" sarif \
    'spots[0]["artifactLocation"] == {"uriBaseId": "%SRCROOT%", "uri": "project/sources/a%20b%23%C3%A9.c"} and
    spots[0]["region"]["startLine"] > 1 and results[0]["locations"][0]["logicalLocations"][0]["name"] == "second"' log
check "or at --source-root" sarif 'spots[0]["artifactLocation"]["uri"].startswith("sources/") and
    run["originalUriBaseIds"]["%SRCROOT%"]["uri"].endswith("/project/")' --source-root=project/objects/../ log
check "and is absolute outside it" sarif 'spots[0]["artifactLocation"]["uri"].startswith("file:///")' --source-root=proj log
edited unplaced 's/"line":[0-9]*/"line":0/'
check "an unknown line has no region" sarif 'spots and not any("region" in spot for spot in spots)' unplaced.jsonl
edited marked 's/"message":"/&[a](b) {0} /'
check "names make no link or placeholder" sarif 'results[0]["message"]["text"].startswith("[a] (b) {{0}} ")' marked.jsonl
