#!/usr/bin/env bash
# Builds, serves and tests kubestep, and installs what is missing for that.
set -euo pipefail
cd "$(dirname "$0")"

USAGE="usage: ./x serve | build | site | test | sites | lint | format | bench | record | scenarios"
# Outside the checkout, because some of the tools take minutes to install.
TOOLS="${XDG_CACHE_HOME:-$HOME/.cache}/kubestep"
WASM=wasm32-unknown-unknown
TRUNK_VERSION=0.21.14
BINDGEN_VERSION=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' Cargo.toml)
export PATH="$TOOLS/wasm-bindgen-$BINDGEN_VERSION/bin:$TOOLS/toolchain/bin:$PATH:$TOOLS/bin:$TOOLS/node/bin:$TOOLS/binaryen/bin:$TOOLS/mdbook/bin:$TOOLS/geckodriver/bin:$TOOLS/python/bin"
unset NO_COLOR # Trunk exits on NO_COLOR=1.

has() { command -v "$1" >/dev/null; }
has_wasm_target() { [ -d "$(rustc --print sysroot)/lib/rustlib/$WASM" ]; }
fail() { echo "x: $1" >&2 && exit 1; }
from_conda() { has micromamba && micromamba create --quiet --yes --prefix "$TOOLS/$1" --channel conda-forge "${@:2}"; }
from_apt() {
  local sudo=""
  [ "$(id -u)" = 0 ] || sudo="sudo -n"
  has apt-get && $sudo apt-get update -qq && $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "$@" >/dev/null
}

need_site_tools() {
  has cargo || fail "Rust is not installed: see https://rustup.rs"
  # conda-forge comes first: its Rust is the one that is tested, and its Trunk needs no compiling.
  { has_wasm_target && has trunk; } ||
    from_conda toolchain rust=1.96.0 rust-std-$WASM=1.96.0 trunk=$TRUNK_VERSION binaryen=121 ||
    rustup target add $WASM ||
    fail "cannot install Rust's $WASM target: that needs micromamba or rustup"
  hash -r
  has trunk || cargo install --locked --root "$TOOLS" --version $TRUNK_VERSION trunk || fail "cannot install Trunk"
  wasm-bindgen --version 2>/dev/null | grep -qE "^wasm-bindgen $BINDGEN_VERSION( |$)" ||
    tools/build/install-wasm-bindgen.sh "$BINDGEN_VERSION" "$TOOLS/wasm-bindgen-$BINDGEN_VERSION" ||
    fail "cannot install wasm-bindgen $BINDGEN_VERSION"
  has npm || from_conda node nodejs || fail "cannot install Node.js: get version 20 or later from https://nodejs.org"
  # Debian's Binaryen is too old for what Rust emits.
  has wasm-opt || from_conda binaryen binaryen=121 || npm install --silent --global --prefix "$TOOLS/binaryen" binaryen@121.0.0 ||
    fail "cannot install wasm-opt: put Binaryen 121 or later on PATH"
  node tools/build/packages.js || fail "cannot install the npm packages"
  cargo fetch --quiet --locked
}

need_browser() {
  { has chromium && has chromedriver; } || from_apt chromium chromium-driver ||
    fail "cannot install the test browser: put chromium and chromedriver on PATH"
}

need_other_browsers() {
  { has firefox-esr || has firefox; } || from_apt firefox-esr || fail "cannot install Firefox: put firefox on PATH"
  has geckodriver || from_conda geckodriver geckodriver || cargo install --locked --root "$TOOLS/geckodriver" geckodriver ||
    fail "cannot install geckodriver"
  { has WebKitWebDriver && has xvfb-run; } || from_apt webkit2gtk-driver xvfb xauth ||
    fail "cannot install WebKit: put WebKitWebDriver and xvfb-run on PATH"
}

need_python_tools() {
  [ -x "$TOOLS/python/bin/mkdocs" ] ||
    { python3 -m venv "$TOOLS/python" && "$TOOLS/python/bin/pip" install --quiet mypy ruff 'mkdocs==1.6.*'; } ||
    fail "cannot install mypy, ruff and MkDocs: that needs Python 3 with venv"
}

need_mdbook() {
  has mdbook || from_conda mdbook mdbook || cargo install --root "$TOOLS/mdbook" mdbook || fail "cannot install mdBook"
}

need_generators() {
  export GENERATORS="$TOOLS/generators/node_modules"
  export PATH="$PATH:$GENERATORS/.bin:$TOOLS/hugo/bin"
  { has vitepress && has docusaurus; } ||
    npm install --silent --no-audit --prefix "$TOOLS/generators" vitepress@1.6 @docusaurus/{core,preset-classic}@3 react{,-dom}@19 ||
    fail "cannot install VitePress and Docusaurus"
  has hugo || from_conda hugo hugo || fail "cannot install Hugo: put version 0.146 or later on PATH"
}

need_control_plane() {
  export PATH="$TOOLS/kubernetes/bin:$PATH"
  [ -x "$TOOLS/kubernetes/bin/etcd" ] || from_conda kubernetes kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd jq ||
    fail "cannot install Kubernetes 1.34.3: that needs micromamba"
}

BUILD_SITE=(trunk build --release --offline)
build_site() { "${BUILD_SITE[@]}"; }

lint() {
  need_python_tools
  cargo fmt --all --check
  rustfmt --check --edition 2024 fuzz/main.rs
  cargo clippy --all-targets -- -D warnings
  cargo clippy --workspace --all-targets --target $WASM -- -D warnings
  npx prettier --log-level warn --check index.html static tests/browser tests/sites/*.js 'tools/**/*.js'
  npx oxlint --deny-warnings static tests/browser tests/sites/*.js tools
  npx tsc
  "$TOOLS/python/bin/ruff" format --quiet --line-length 120 --check tools tests/tools
  "$TOOLS/python/bin/ruff" check --quiet tools tests/tools
  "$TOOLS/python/bin/mypy" --strict tools
}

case "${1:-}" in
serve)
  need_site_tools
  exec trunk serve --release --offline --open "${@:2}"
  ;;
site)
  need_site_tools
  build_site
  ;;
build)
  need_site_tools
  build_site
  cargo build --release
  ;;
test)
  need_site_tools
  # Most of its time is spent on one core, and so is that of the installs and checks beside it.
  "${BUILD_SITE[@]}" &
  site_build=$!
  trap 'kill $site_build 2>/dev/null || true' EXIT
  need_browser
  need_other_browsers
  need_mdbook
  lint
  python3 -m unittest discover --quiet -s tests/tools -t .
  cargo test
  tests/installs.sh
  CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER=tests/wasm-runner.sh cargo test --target $WASM --test wasm
  wait $site_build
  trap - EXIT
  node --test --test-concurrency=1 tests/browser/*.test.js
  ;;
sites)
  need_site_tools
  need_browser
  need_generators
  build_site
  node --test tests/sites/generators.test.js
  ;;
bench)
  need_site_tools
  need_browser
  build_site
  cargo build --release
  node tools/bench/main.js "${@:2}"
  ;;
record)
  need_control_plane
  python3 -m tools.real.record "${@:2}"
  ;;
scenarios)
  need_control_plane
  cargo build --release
  python3 -m tools.real.scenarios "${@:2}"
  ;;
lint)
  need_site_tools
  lint
  ;;
format)
  need_site_tools
  need_python_tools
  cargo fmt --all
  npx prettier --log-level warn --write index.html static tests/browser tests/sites/*.js 'tools/**/*.js'
  "$TOOLS/python/bin/ruff" format --quiet --line-length 120 tools tests/tools
  ;;
*) fail "$USAGE" ;;
esac
