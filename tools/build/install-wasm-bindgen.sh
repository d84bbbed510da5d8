#!/usr/bin/env bash
# install-wasm-bindgen.sh VERSION ROOT: puts wasm-bindgen and its test runner in ROOT/bin.
# It takes the makers' own build if it can, because compiling takes minutes. WASM_BINDGEN_RELEASES names a mirror.
set -euo pipefail
version=$1
root=$2
releases=${WASM_BINDGEN_RELEASES:-https://github.com/wasm-bindgen/wasm-bindgen/releases/download}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

platform() {
  case "$(uname -sm)" in
  "Linux x86_64") echo x86_64-unknown-linux-musl ;;
  "Linux aarch64") echo aarch64-unknown-linux-gnu ;;
  "Darwin x86_64") echo x86_64-apple-darwin ;;
  "Darwin arm64") echo aarch64-apple-darwin ;;
  *) return 1 ;;
  esac
}

download() {
  local name
  name="wasm-bindgen-$version-$(platform)" &&
    curl --fail --silent --show-error --location --connect-timeout 5 --speed-limit 10000 --speed-time 15 \
      --output "$scratch/archive" "$releases/$version/$name.tar.gz" &&
    tar -xzf "$scratch/archive" -C "$scratch" &&
    "$scratch/$name/wasm-bindgen" --version | grep -qE "^wasm-bindgen $version( |$)" &&
    mkdir -p "$root/bin" &&
    mv "$scratch/$name/wasm-bindgen" "$scratch/$name/wasm-bindgen-test-runner" "$root/bin"
}

if ! download; then
  echo "No prebuilt wasm-bindgen $version could be had, so it is compiled, which takes a few minutes." >&2
  cargo install --root "$root" --version "$version" wasm-bindgen-cli
fi
