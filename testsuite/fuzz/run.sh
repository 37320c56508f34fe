#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Usage: run.sh FOLDER SECONDS [LIBFUZZER-FLAG]..., at the top of the tree.
# Runs FOLDER/fuzzer. Its corpus stays in FOLDER/corpus, so that a later run goes on from there.
set -eu

folder=$1 seconds=$2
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

grep -ohE '"[a-zA-Z][-a-zA-Z0-9_]*"' core/ir/*.def core/ir/notes.h core/ir/function.c \
    core/text/spelling.c core/text/parse_{header,insn,expr,block}.c targets/*.c |
    sort -u >"$folder/dictionary"

"$folder/fuzzer" -max_total_time="$seconds" -max_len=4096 -timeout=20 -print_final_stats=1 \
    -dict="$folder/dictionary" -artifact_prefix="$folder/found/" "$@" \
    "$folder/corpus" "$folder/seeds" || {
    echo "The input is in $folder/found. Keep it in testsuite/fuzz/found once the fault is mended."
    exit 1
}
