#!/bin/bash
# Usage: lint.sh [CHECK...]
# Runs the named checks, or all, on the tracked files. layers and tidy need a finished build/.
set -euo pipefail
cd "$(dirname "$0")/.."

# Usage: on_files PATTERNS COMMAND...
on_files() {
    local patterns
    read -ra patterns <<<"$1"
    git ls-files -z -- "${patterns[@]}" | xargs -0 --no-run-if-empty "${@:2}"
}

check() {
    case $1 in
    format) on_files '*.c *.h' clang-format --dry-run --Werror ;;
    layers) on_files '*.c *.h' /usr/bin/python3 scripts/check_layers.py build ;;
    names) # two meanings of one name clash once all the library's headers are compiled together
        read -ra flags < <(pkg-config --cflags hdf5 hwloc jansson sqlite3)
        git ls-files -- {include,core,arch,algo,viz,plan}/'*.h' |
            sed 's/.*/#include "&"/' |
            cc -fsyntax-only -Werror -D_GNU_SOURCE -I. -Iinclude "${flags[@]}" -x c -
        ;;
    shell) on_files '*.sh *.bash .ci/run' shellcheck ;;
    python)
        on_files '*.py' /usr/bin/python3 -m flake8 &&
            on_files '*.py' /usr/bin/python3 -m mypy --strict --cache-dir build/mypy
        ;;
    tidy) # one file each, since the analyser misreads va_start after a process's first file
        on_files '*.c' -n 1 -P "$(nproc)" clang-tidy -p build --quiet 2>&1 |
            sed '/^[0-9]* warnings\? generated\.$/d'
        ;;
    *)
        echo "no check '$1'; there are: ${checks[*]}" >&2
        return 2
        ;;
    esac
}

checks=(format layers names shell python tidy)
(($# > 0)) || set -- "${checks[@]}"
failed=()
for name in "$@"; do
    echo "== $name"
    check "$name" || failed+=("$name")
done
if ((${#failed[@]} > 0)); then
    echo "failed: ${failed[*]}" >&2
    exit 1
fi
