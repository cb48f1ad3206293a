#!/bin/sh
# Renders the chart as plain manifests, into k8s/appwalker.yaml or the file that is named.
set -eu
cd "$(dirname "$0")/.."

manifests=$(PATH="$PWD/.tools/conda/bin:$PATH" helm template appwalker helm/appwalker --values helm/k8s-values.yaml)
printf '%s\n' '# Written by `make k8s` from helm/appwalker and helm/k8s-values.yaml. Change those, not this.' \
    "$manifests" >"${1:-k8s/appwalker.yaml}"
