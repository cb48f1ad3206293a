#!/bin/sh
# Serves a small real model with llama.cpp, at http://127.0.0.1:PORT/v1. `text` is SmolLM2-135M-Instruct, and
# `vision` is SmolVLM-256M-Instruct. They prove the protocol, and are too small to guide a walk well.
# The first start downloads about 1.5 GB. Further arguments go to llama-server.
set -eu
cd "$(dirname "$0")/.."

case "${1:-}:${2:+port}" in
text:port) model=SmolLM2-135M-Instruct ;;
vision:port) model=SmolVLM-256M-Instruct ;;
*) echo "usage: small-model.sh text|vision PORT [ARGUMENT...]" >&2 && exit 2 ;;
esac
port=$2
shift 2
tools=$PWD/.tools/models
folder=$tools/$model
server=$(command -v llama-server || echo "$tools/llama/bin/llama-server")
[ "$(uname)" = Linux ] && package='llama.cpp=*=cpu*' || package=llama.cpp

install() {
    [ -x "$tools/venv/bin/pip" ] || .venv/bin/python -m venv "$tools/venv"
    "$tools/venv/bin/pip" install --quiet --disable-pip-version-check "$@"
}

if [ -x "$server" ]; then
    :
elif command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$tools/llama" --override-channels -c conda-forge "$package" >&2
else
    install py-rattler
    "$tools/venv/bin/python" scripts/conda_install.py "$tools/llama" "$package"
fi

if ! [ -d "$folder" ]; then
    install huggingface_hub gguf numpy
    mkdir -p "$folder.partial"
    "$tools/venv/bin/python" scripts/to_gguf.py "HuggingFaceTB/$model" "$folder.partial"
    mv "$folder.partial" "$folder"
fi

[ -f "$folder/mmproj.gguf" ] && set -- --mmproj "$folder/mmproj.gguf" "$@"
exec "$server" --model "$folder/text.gguf" --alias "$model" --host 127.0.0.1 --port "$port" \
    --ctx-size 8192 --parallel 1 --no-webui --offline "$@"
