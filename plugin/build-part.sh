#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# Usage: build-part.sh CACHE NAME PROGRAM [SINCE]
# Gives PROGRAM, a compiler proper such as cc1, a part in CACHE. NAME is its VERSION-SUM, and
# $COLLECT_GCC may run its driver. A build that has failed since the file SINCE was written is not
# tried again. On failure, this prints the reason on one line and what to do on the next.
#
# A cache holds, for each NAME:
#   NAME-DIGEST.so            a part, for the headers and the sources that have this digest
#   NAME-SIZE-TIME-SOURCE.so  a link to it, for each program; the loader looks for this name
#   NAME.lock, .log, .failed  the lock, the output of the last build, and why that failed
# So the front ends of a compiler share a part, and a compiler that is rebuilt gets a new one only
# if its headers have changed.
set -eu
cache=$1 name=$2 program=$3 since=${4:-}
driver_search=${PATH:-}
# A build's PATH may lead to a cross compiler named g++.
export PATH="/usr/bin:/bin${PATH:+:$PATH}" LC_ALL=C
umask 022
source=$(cd "${0%/*}/.." && pwd)
folder=${program%/*}
cxx=${MIRVERIFY_CXX:-g++}
OLDEST_RELEASE=10
DAYS_KEPT=30

fail() {
    printf '%s\n%s\n' "$1" "$2"
    exit 1
}

driver() {
    # shellcheck disable=SC2086 # The command may have arguments.
    PATH=$driver_search $COLLECT_GCC "$@"
}

make_variable() {
    sed -n "s/^$1 *:\{0,1\}= *//p" "$folder/Makefile" | head -n 1
}

# Each of the next three functions sets triple, headers and gmp, or fails.
find_build_tree() {
    [ -f "$folder/plugin-version.h" ] && [ -f "$folder/Makefile" ] || return 1
    gcc_source=$(cd "$folder" && cd "$(make_variable srcdir)/.." && pwd) ||
        fail "the source of the build tree $folder is missing" "put it back where it was configured"
    triple=$(make_variable target_noncanonical) headers=$folder
    gmp=$(make_variable GMPINC | sed -n 's/^-I\([^ ]*\).*/\1/p')
    # A bootstrap renames gcc and gmp alike, as in prev-gcc.
    [ ! -f "${folder%gcc}gmp/gmp.h" ] || gmp=${folder%gcc}gmp
}

find_installed_headers() {
    for library in lib lib64; do
        case $folder in
        */libexec/*) headers=${folder%/libexec/*}/$library/${folder##*/libexec/}/plugin/include ;;
        *) headers=$folder/plugin/include ;;
        esac
        triple=$(basename "${folder%/*}") gmp=${folder%/lib*/*}/include
        [ ! -f "$headers/plugin-version.h" ] || return 0
    done
    return 1
}

# With -B, the driver may belong to another compiler.
ask_driver() {
    [ -n "${COLLECT_GCC:-}" ] || return 1
    [ "$(PATH=$driver_search GCC=$COLLECT_GCC "$source/plugin/compiler-fact.sh" part-name)" = "$name" ] ||
        return 1
    triple=$(driver -dumpmachine) headers=$(driver -print-file-name=plugin)/include gmp=
    case $headers in /*) [ -f "$headers/plugin-version.h" ] ;; *) return 1 ;; esac
}

name_missing_package() {
    package=gcc-${name%%[.-]*}-plugin-dev
    case $folder in
    */gcc-cross/*) package=$package-$(basename "${folder%/*}" | tr _ -) ;;
    /usr/lib*) command -v dpkg >/dev/null || package=gcc-plugin-devel ;;
    *) package="them: Debian's package is $package, and Fedora's is gcc-plugin-devel" ;;
    esac
    fail "it has no plugin headers" "install $package"
}

# The contents count, and not the paths, which change between the stages of a bootstrap.
digest() {
    {
        echo "$triple" "$(cat "$source/id")"
        for top in "$headers" ${gcc_source:+"$gcc_source/gcc" "$gcc_source/include" "$gcc_source/libcpp/include"}; do
            cd "$top"
            find . \( -path './include*' -o -name testsuite \) -prune -o \
                -xtype f \( -name '*.h' -o -name '*.def' \) -print0 | sort -z | xargs -0r cat
        done
    } | sha256sum | cut -c 1-16
}

# Make cannot take a space in a path, so it reaches everything through links.
run_make() {
    ln -s "$source"/* "$work"
    ln -s "$headers" "$work/headers"
    includes='-isystem headers'
    if [ -n "$gcc_source" ]; then
        ln -s "$gcc_source" "$work/gcc"
        includes="$includes -isystem gcc/gcc -isystem gcc/include -isystem gcc/libcpp/include"
    fi
    if [ -f "$gmp/gmp.h" ]; then
        ln -s "$gmp" "$work/gmp"
        includes="$includes -idirafter gmp"
    fi
    env -i PATH="$PATH" LC_ALL=C TMPDIR="$work" make -j2 -C "$work" -o usable-compiler \
        made/parts/part.so BUILD=made PART_NAME=part PART_C_OBJECTS=common.o GCC=true \
        GCC_TRIPLE="$triple" GCC_INCLUDES="$includes" CC="$cxx" CXX="$cxx" CFLAGS=-O2 \
        LDFLAGS=-nodefaultlibs LDLIBS='-lc -lgcc'
}

# The note of failure is written first, so that a full disk is not tried again either.
build() {
    if [ -n "$since" ] && [ -n "$(find "$failed" -newer "$since" 2>/dev/null)" ]; then
        cat "$failed"
        exit 1
    fi
    for tool in make "${cxx%% *}"; do
        command -v "$tool" >/dev/null ||
            fail "its part cannot be built without $tool" "install make, g++ and libgmp-dev"
    done
    advice="see $log, and try again with 'mirverify prepare DRIVER'"
    work=$(printf '%s\n' "the build of its part was killed" "$advice" >"$failed" &&
        mktemp -d "$cache/$name.work.XXXXXX") || fail "its part cannot be written" "make room in $cache"
    trap 'rm -rf "$work"' EXIT
    trap 'rm -f "$failed"; exit 1' HUP INT TERM
    if ! run_make >"$log" 2>&1 9>&-; then
        cause=$(grep -m 1 -E 'error: |Error |\*\*\*' "$log" | cut -c 1-200)
        case $cause in *gmp.h*) advice="install libgmp-dev (gmp-devel on Fedora)" ;; esac
        printf '%s\n' "its part does not build: $cause" "$advice" | tee "$failed"
        exit 1
    fi
    sync "$work/made/parts/part.so"
    mv "$work/made/parts/part.so" "$cache/$part"
    rm -f "$failed" "$log"
}

remove_unused() {
    find "$cache/" -mindepth 1 -maxdepth 1 ! -name '*.lock' -mtime +$DAYS_KEPT -atime +$DAYS_KEPT \
        -exec rm -rf {} +
}

[ "${name%%[.-]*}" -ge $OLDEST_RELEASE ] ||
    fail "the oldest release supported is GCC $OLDEST_RELEASE" "use a later GCC"
gcc_source=
find_build_tree || find_installed_headers || ask_driver || name_missing_package

link=$cache/$name-$(stat -L -c %s-%Y "$program")-$(cat "$source/id").so
failed=$cache/$name.failed log=$cache/$name.log
exec 9>>"$cache/$name.lock"
flock 9 || fail "the cache cannot be locked" "install flock, and keep $cache on a local disk"
if [ ! -f "$link" ]; then
    part=$name-$(digest).so
    [ -f "$cache/$part" ] || build
    ln -sfn "$part" "$link"
fi
touch -h "$link"
touch "$link"
# A part in the system's cache stays for as long as its compiler does.
[ -f "$cache/drivers" ] || remove_unused
