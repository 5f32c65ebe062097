#!/bin/sh
# Installs the engines, besides Node and Chromium, that tests/package/engines.slow.test.js compares.
set -eu

missing=""
command -v firefox-esr >/dev/null || command -v firefox >/dev/null || missing="$missing firefox-esr"
command -v jsc >/dev/null || missing="$missing libjavascriptcoregtk-4.0-bin"
[ -n "$missing" ] || exit 0

as_root=""
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update -q
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $missing
