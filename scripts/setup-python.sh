#!/bin/sh
# Makes .venv at the versions in requirements.lock: `run` for the product alone, `dev` with the test tools,
# `bench` with the benchmarks' plotting library.
set -eu
cd "$(dirname "$0")/.."

level=${1:-dev}
python=.venv/bin/python
wanted=$({ pwd; cat pyproject.toml requirements.lock; } | cksum)

has() { command -v "$1" >/dev/null 2>&1; }
is_recent() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }
is_done() { [ "$(cat ".venv/.installed-$1" 2>/dev/null)" = "$wanted" ]; }
fail() { echo "$1" >&2; exit 2; }

make_venv() {
    if has uv; then
        uv venv --quiet --allow-existing --python '>=3.11' .venv
        return
    fi
    for candidate in python3 python3.14 python3.13 python3.12 python3.11; do
        if is_recent "$candidate"; then
            "$candidate" -c 'import ensurepip' 2>/dev/null || sh scripts/setup-system.sh venv
            "$candidate" -m venv .venv
            return
        fi
    done
    fail "App Walker needs Python 3.11 or later. With uv, this target fetches one: python3 -m pip install --user uv"
}

install() {
    if has uv; then
        uv pip install --quiet --compile-bytecode --python "$python" "$@"
    else
        "$python" -m pip --version >/dev/null 2>&1 || "$python" -m ensurepip >/dev/null
        "$python" -m pip install --quiet --disable-pip-version-check "$@"
    fi
}

if ! is_recent "$python"; then
    rm -f .venv/.installed-*
    make_venv
elif is_done "$level" || { [ "$level" = run ] && is_done dev; }; then
    exit 0
fi

echo "Installing Python packages into .venv" >&2
case $level in
dev) install --requirement requirements.lock --editable . ;;
bench) install --requirement requirements.lock --requirement benchmarks/requirements.txt --editable . ;;
*) install --constraint requirements.lock --editable . ;;
esac
# Where Python may not write bytecode, every process would compile all that it imports.
"$python" -m compileall -q shared services >/dev/null || true
echo "$wanted" >".venv/.installed-$level"
