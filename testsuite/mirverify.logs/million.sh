#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The memory that a report needs for a million places.
. "$TESTSUITE/lib/rebuilds.sh"

awk 'BEGIN {
    for (i = 0; i < 1000000; i++) {
        head = "{\"mirverify-log\":2,\"compile\":\"" int(i / 10) "\",\"package\":\"package-" int(i / 100) "\",\"record\":"
        printf "%s\"finding\",\"number\":%d,\"check\":\"store\",\"pass\":\"dse2\",\"target\":\"arm\",\"message\":\"m\",", head, i
        printf "\"pattern\":\"%d\",\"function\":\"a_function_%d\",\"file\":\"a/source/file-%d.c\",\"line\":1}\n", i % 3, i, i
        if (i % 10 == 9)
            print head "\"end\",\"checked\":10,\"skipped\":{},\"compared\":10,\"undecided\":{},\"findings\":10}"
    }
}' >million.jsonl

# JSON is the one format that lists them all.
count_places() (
    ulimit -v $((500 * 1000 * 1000 / 1024))
    report --format=json million.jsonl | grep -c '"position"'
)
expect "a million places fit in 500 MB" 0 '^1000000$' count_places
