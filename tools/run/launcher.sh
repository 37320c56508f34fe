#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# Stands in for cc1, cc1plus, lto1 and the like under `mirverify run`, which puts this folder in
# COMPILER_PATH. It starts the real compiler with the plugin added. Working below the driver reaches
# compilers that are named by a full path, and leaves the driver's own output and options alone.
here=${0%/*}
program=${0##*/}
plugin=$here/../mirverify.so

# Asks the driver what it would have run if this folder did not exist.
find_compiler() {
    set -f
    IFS=:
    folders=
    for folder in $COMPILER_PATH; do
        # shellcheck disable=SC3013 # Every shell has -ef.
        [ "$folder" -ef "$here" ] || folders=${folders:+$folders:}$folder
    done
    if [ -n "$folders" ]; then COMPILER_PATH=$folders; else unset COMPILER_PATH; fi
    # The driver quotes this variable for the shell.
    case $COLLECT_GCC_OPTIONS in *"'-B'"*) eval "set -- $COLLECT_GCC_OPTIONS" ;; *) set -- ;; esac
    previous=
    for word; do
        shift
        # shellcheck disable=SC3013
        [ "$previous" != -B ] || [ "$word" -ef "$here" ] || set -- "$@" "-B$word"
        previous=$word
    done
    exec "${COLLECT_GCC:-gcc}" "$@" "-print-prog-name=$program"
}

# A compiler built without plugins, or for another kind of host, fails when it is given one. Each is
# tried once, and the answer is kept in a tree that `mirverify run` reads at its end.
loads_plugin() {
    answer=$MIRVERIFY_RUN/compilers/$compiler
    [ ! -e "$answer.loads" ] || return 0
    [ ! -e "$answer.refuses" ] || return 1
    verdict=refuses
    if MIRVERIFY=quiet "$compiler" "-fplugin=$plugin" --version </dev/null >/dev/null 2>&1; then
        verdict=loads
    fi
    [ ! -d "$MIRVERIFY_RUN" ] || { mkdir -p "${answer%/*}" && touch "$answer.$verdict"; } 2>/dev/null
    [ $verdict = loads ]
}

compiler=$(find_compiler)
# shellcheck disable=SC3013
if [ "$compiler" -ef "$0" ] || ! command -v "$compiler" >/dev/null; then
    echo "${COLLECT_GCC:-gcc}: fatal error: cannot execute '$program'" >&2
    exit 1
fi
for word; do
    # Preprocessing makes no code, and naming a plugin by two paths is an error.
    case $word in
    -E | -fplugin=mirverify | -fplugin=mirverify.so | -fplugin=*/mirverify.so) exec "$compiler" "$@" ;;
    esac
done
loads_plugin || exec "$compiler" "$@"
exec "$compiler" "-fplugin=$plugin" "$@"
