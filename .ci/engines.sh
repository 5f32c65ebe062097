#!/bin/sh
# Installs the engines and browsers, besides Node and Chromium, that the slow suite uses, and a screen for them to draw on.
set -eu

missing=""
command -v firefox-esr >/dev/null || command -v firefox >/dev/null || missing="$missing firefox-esr"
command -v jsc >/dev/null || missing="$missing libjavascriptcoregtk-4.0-bin"
# It brings WebKitGTK's MiniBrowser.
command -v WebKitWebDriver >/dev/null || missing="$missing webkit2gtk-driver"
for package in xvfb libgl1-mesa-dri libegl1 libgles2; do
  dpkg -s "$package" >/dev/null 2>&1 || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=""
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update -q
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $missing
