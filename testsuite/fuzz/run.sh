#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Usage: run.sh FOLDER SECONDS [LIBFUZZER-FLAG]..., at the top of the tree,
# with GCC and MIRVERIFY_PLUGIN set.
# Runs FOLDER/fuzzer. Its corpus stays in FOLDER/corpus, so that a later run goes on from there.
set -eu

folder=$1 seconds=$2 longest=7000
shift 2
mkdir -p "$folder"/{corpus,seeds,found}

# Each test is a seed by itself, and as the later half of a pair to compare.
for file in testsuite/*/*.mir testsuite/*/*/*.mir; do
    name=$folder/seeds/${file//\//-}
    earlier=${file/.after.mir/.before.mir}
    if [ -f "${file%.mir}-ok.mir" ]; then
        earlier=${file%.mir}-ok.mir
    fi
    grep -av '^;' "$file" >"$name" || true
    grep -ahv '^;' "$earlier" "$file" >"$name.pair" || true
done

# So is each real capture that is small enough, after the one before it.
rm -rf "$folder/dumps"
$GCC -O2 -S -o /dev/null -fplugin="$MIRVERIFY_PLUGIN" -fplugin-arg-mirverify-dump="$folder/dumps" \
    testsuite/mirverify.inject/programs/shapes.c
for file in "$folder"/dumps/*.mir; do
    if [[ $file = *.before-reload.mir ]]; then
        earlier=/dev/null
    fi
    cat "$earlier" "$file" >"$folder/seeds/${file##*/}"
    earlier=$file
done
find "$folder/seeds" -type f -size +${longest}c -delete

grep -ohE '"[a-zA-Z][-a-zA-Z0-9_]*"' core/ir/*.def core/ir/notes.h core/ir/function.c \
    core/text/spelling.c core/text/parse_{header,insn,expr,block}.c targets/*.c |
    sort -u >"$folder/dictionary"

"$folder/fuzzer" -max_total_time="$seconds" -max_len=$longest -timeout=120 -print_final_stats=1 \
    -dict="$folder/dictionary" -artifact_prefix="$folder/found/" "$@" \
    "$folder/corpus" "$folder/seeds" || {
    echo "The input is in $folder/found. Keep it in testsuite/fuzz/found once the fault is mended."
    exit 1
}
