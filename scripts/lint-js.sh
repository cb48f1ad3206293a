#!/bin/sh
# Lints and type-checks the JavaScript of the working folder, by its biome.jsonc and jsconfig.json.
set -eu
tools=$(dirname "$0")/../tests/lint/node_modules/.bin

"$tools/biome" lint --error-on-warnings .
"$tools/tsc" --project jsconfig.json --checkJs
