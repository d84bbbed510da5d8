#!/usr/bin/env bash
# Installs the command line outside the checkout, from a git URL and from the packaged crate, and runs a rollout in each.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR="$checkout/target/installs"

cargo package --quiet --allow-dirty --no-verify
tar -xzf "$CARGO_TARGET_DIR"/package/kubestep-*.crate -C "$scratch"
cd "$scratch"
cargo install --quiet --debug --locked --root from-git --git "file://$checkout"
cargo install --quiet --debug --locked --root from-crate --path kubestep-*

for source in from-git from-crate; do
  "$source/bin/kubestep" >output <<'EOF'
kubectl create deployment web --image=nginx:1.27 --replicas=3 && sim settle
kubectl set image deployment/web nginx=nginx:1.28 && kubectl rollout status deployment/web
kubectl explain deployment.spec.replicas
EOF
  grep -q 'successfully rolled out' output
  "$source/bin/kubestep" check "$checkout/lessons/en/control-loop.md"
done
