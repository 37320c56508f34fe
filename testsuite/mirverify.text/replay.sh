# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016
# The dump of a pass in which a fault was planted gives the findings that the plugin gave.
. "$TESTSUITE/lib/script.sh"

findings() {
    sed -n 's/.*: warning: \(pass .*\)/\1/p' "$1" | sort
}

# replays FAULT PASS FUNCTION COMMAND: `check` sees one capture, so for it the plugin compares none.
replays() {
    local files flags
    rm -rf dumps
    read -ra flags < <(inject "$2" "$1" "function=$3"; echo)
    [ "$4" = compare ] || flags+=(-fplugin-arg-mirverify-disable=value)
    LC_ALL=C "$GCC" -O2 -S -o /dev/null -fplugin="$MIRVERIFY_PLUGIN" "${flags[@]}" \
        -fplugin-arg-mirverify-dump=dumps -fplugin-arg-mirverify-function="$3" \
        "$TESTSUITE/mirverify.inject/programs/shapes.c" 2>compiled
    mapfile -t files < <(printf '%s\n' dumps/*.mir | grep -B1 -m1 "[0-9]\.$2\.mir")
    [ "$4" = compare ] || files=("${files[-1]}")
    "$MIRVERIFY_TOOL" "$4" "${files[@]}" 2>replayed
    [ $? = 1 ] && diff <(findings compiled) <(findings replayed)
}

while read -r fault pass function command; do
    check "$fault, by $command" replays "$fault" "$pass" "$function" "$command"
done <<'END'
insn-chain postreload arithmetic check
edge-target postreload loop check
no-pseudo reload arithmetic check
stale-insn-code postreload arithmetic check
asm-operand postreload with_asm check
undef-use reload arithmetic check
clobbered-use reload across_calls check
spill-undef reload spills check
live-in reload loop check
clobbered-use reload across_calls compare
no-pseudo reload arithmetic compare
wrong-constant postreload arithmetic compare
END
