#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# Usage: prepare.sh user|system|refresh CACHE [DRIVER [OPTION]...]
# The work of `mirverify prepare`. The system's cache lists its drivers in the file `drivers`.
set -eu
export LC_ALL=C
umask 022
action=$1 cache=$2
shift 2
scripts=${0%/*}
home=$(cd "$scripts/../.." && pwd)

fail() {
    echo "mirverify: $*" >&2
    exit 2
}

# loads_part FOLDER DRIVER...: compiles an empty file, which fails if the loader there finds no part.
loads_part() {
    loader=$1/mirverify.so
    shift
    MIRVERIFY=error "$@" "-fplugin=$loader" -nostdinc -S -xc /dev/null -o /dev/null
}

# A loader with no part-source beside it looks in no cache.
has_installed_part() (
    [ -f "$home/parts/$name.so" ] && alone=$(mktemp -d "$cache/probe.XXXXXX") || return 1
    trap 'rm -rf "$alone"' EXIT
    cp "$home/mirverify.so" "$alone" && ln -s "$home/parts" "$alone" &&
        loads_part "$alone" "$@" 2>/dev/null
)

prepare() {
    command -v "$1" >/dev/null || fail "there is no compiler '$1'"
    "$@" -v 2>&1 | grep -q '^gcc version ' || fail "'$*' is not GCC"
    name=$(GCC='' "$scripts/compiler-fact.sh" part-name "$@")
    if has_installed_part "$@"; then
        echo "mirverify: '$*' has a part in $home/parts"
        return
    fi
    cc1=$("$@" -print-prog-name=cc1)
    [ -x "$cc1" ] || fail "'$*' cannot find its cc1; in a build tree, give OBJDIR/gcc/xgcc -BOBJDIR/gcc/"
    folder=$(dirname "$(realpath "$cc1")")
    for program in "$folder"/cc1* "$folder"/f951* "$folder"/lto1* "$folder"/gnat1* "$folder"/d21* \
        "$folder"/go1* "$folder"/crab1* "$folder"/cobol1* "$folder"/a681*; do
        [ -x "$program" ] || continue
        problem=$(COLLECT_GCC="$*" sh "$scripts/build-part.sh" "$cache" "$name" "$program") ||
            fail "'$*' has no part: $(echo "$problem" | sed '1s/$/;/' | paste -sd ' ')"
    done
    loads_part "$home" "$@" || fail "'$*' does not load its part"
    echo "mirverify: '$*' has a part in $cache"
}

# build-part.sh touches what is still in use. A compiler that is gone stays in the list.
refresh() {
    [ -f "$cache/drivers" ] || return 0
    touch -d '1 second ago' "$cache/refreshed"
    status=0
    while IFS= read -r driver; do
        [ ! -x "$driver" ] || sh "$0" user "$cache" "$driver" </dev/null || status=2
    done <"$cache/drivers"
    find "$cache/" -name '*.so' ! -newer "$cache/refreshed" -delete
    return $status
}

case $action in
user) prepare "$@" ;;
system)
    touch "$cache/drivers"
    prepare "$1"
    driver=$(realpath -s "$(command -v "$1")")
    grep -qxF "$driver" "$cache/drivers" || echo "$driver" >>"$cache/drivers"
    ;;
refresh) refresh ;;
esac
