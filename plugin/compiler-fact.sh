#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# Tells the Makefile one fact about the compiler that the command in $GCC runs. $GCC_BUILD is its
# build tree, if it is not installed. Arguments after `part-name` continue the command.
set -eu
export LC_ALL=C
OLDEST_RELEASE=10

driver() {
    # shellcheck disable=SC2086 # The command may have arguments.
    $GCC "$@"
}

fail() {
    echo "mirverify: $*" >&2
    exit 1
}

driver_path() {
    command -v "${GCC%% *}"
}

version() {
    driver "$@" -dumpfullversion -dumpversion 2>/dev/null
}

# The loader computes the same name from what the running compiler tells it. The configure string
# comes from the driver because relocated compilers ship headers with another.
part_name() {
    sum=$(driver "$@" -v 2>&1 | sed -n 's/^Configured with: //p' | tr -d '\n' | cksum)
    echo "$(version "$@")-${sum%% *}"
}

header_folder() {
    if [ -n "$GCC_BUILD" ]; then
        echo "$GCC_BUILD/gcc"
    else
        echo "$(driver -print-file-name=plugin)/include"
    fi
}

includes() {
    printf -- '-isystem %s' "$(header_folder)"
    if [ -n "$GCC_BUILD" ]; then
        sources=$(cd "$GCC_BUILD/gcc" && cd "$(sed -n 's/^srcdir = //p' Makefile)/.." && pwd)
        printf -- ' -isystem %s' "$sources/gcc" "$sources/include" "$sources/libcpp/include"
        extra=$GCC_BUILD/gmp
    else
        extra=$(dirname "$(driver_path)")/../include
    fi
    # A compiler outside the system may bring its own gmp.h.
    if [ -f "$extra/gmp.h" ]; then
        printf -- ' -idirafter %s' "$extra"
    fi
    echo
}

# The Debian packages of the compiler and its plugin headers. None for a compiler from elsewhere.
packages() {
    [ -z "$GCC_BUILD" ] || return 0
    if path=$(driver_path); then
        case $(readlink -f "$path") in /usr/bin/* | */ccache) ;; *) return 0 ;; esac
        major=$(version)
        triple=$(driver -dumpmachine)
    else
        name=${GCC##*/}
        case $name in
        *gcc-[0-9]*) major=${name##*-} ;;
        *gcc) major=$(gcc -dumpversion) ;;
        *) return 0 ;;
        esac
        triple=${name%gcc*}
        triple=${triple%-}
    fi
    major=${major%%.*}
    [ "$major" -ge $OLDEST_RELEASE ] || return 0
    if [ -z "$triple" ] || [ "$triple" = "$(gcc -dumpmachine)" ]; then
        echo "gcc-$major gcc-$major-plugin-dev"
    else
        triple=$(echo "$triple" | tr _ -)
        case ${GCC##*/} in *-gcc) printf 'gcc-%s ' "$triple" ;; esac
        echo "gcc-$major-$triple gcc-$major-plugin-dev-$triple"
    fi
}

check() {
    if ! driver_path >/dev/null; then
        [ -z "$GCC_BUILD" ] || fail "$GCC_BUILD is not a built GCC tree: it has no gcc/xgcc"
        needed=$(packages)
        fail "there is no compiler '$GCC'${needed:+; install $needed, or run make deps GCC=$GCC}"
    fi
    driver -v 2>&1 | grep -q '^gcc version ' || fail "'$GCC' is not GCC"
    release=$(version)
    [ "${release%%.*}" -ge $OLDEST_RELEASE ] ||
        fail "'$GCC' is GCC $release; the oldest release supported is GCC $OLDEST_RELEASE"
    if [ ! -f "$(header_folder)/plugin-version.h" ]; then
        [ -z "$GCC_BUILD" ] ||
            fail "$GCC_BUILD has no plugin headers; configure it with --enable-plugin"
        needed=$(packages)
        needed=${needed:-gcc-${release%%.*}-plugin-dev}
        fail "'$GCC' has no plugin headers; install ${needed##* } (make deps does;" \
            "on Fedora it is gcc-plugin-devel), or configure GCC with --enable-plugin"
    fi
    # shellcheck disable=SC2046,SC2086 # Lists of flags.
    echo '#include <gmp.h>' | $CXX $(includes) ${CPPFLAGS:-} -x c++ -M - >/dev/null 2>&1 ||
        fail "'$CXX' is missing or cannot find gmp.h; install g++ and libgmp-dev (make deps does)"
}

case $1 in
part-name) shift && part_name "$@" ;;
includes) includes ;;
packages) packages ;;
check) check ;;
*) fail "unknown fact '$1'" ;;
esac
