# SPDX-License-Identifier: GPL-3.0-or-later
# The --help of each command on .mir files lists the options that it takes, and no others.
. "$TESTSUITE/lib/script.sh"

takes() {
    ! "$MIRVERIFY_TOOL" "$1" "$2" 2>&1 | grep -q 'does not take\|unknown option'
}

listed_if_taken() {
    if takes "$1" "$2"; then
        grep -q -- "^  ${2%=*}" help
    else
        ! grep -q -- "^  ${2%=*}" help
    fi
}

for command in check print liveness dot lower compare; do
    "$MIRVERIFY_TOOL" "$command" --help >help
    for option in --enable=all --disable=all --lost-location=all --passes=ssa --target=generic \
        --solver=none --effort=1; do
        check "$command and $option" listed_if_taken "$command" "$option"
    done
done
expect "check lists --stats" 0 '^  --stats' "$MIRVERIFY_TOOL" check --help
expect "lower lists --stats" 0 '^  --stats' "$MIRVERIFY_TOOL" lower --help
