#!/usr/bin/env bash
# Runs a Wasm test binary in Chromium. wasm-bindgen's test server can strand connections when more than four open at
# once, so it is given the page's scripts as one file.
set -euo pipefail
binary=$(realpath "$1")
served=$(mktemp -d)
trap 'rm -r "$served"' EXIT
npx esbuild static/page/bridge.js --bundle --format=esm --log-level=warning --outfile="$served/static/page/bridge.js"
cp tests/webdriver.json "$served"
cd "$served"
CHROMEDRIVER=$(command -v chromedriver) WASM_BINDGEN_TEST_TIMEOUT=300 wasm-bindgen-test-runner "$binary" "${@:2}"
