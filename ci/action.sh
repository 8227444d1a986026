#!/usr/bin/env bash
# What action.yml runs. Its inputs come as variables: BASELINE, CANDIDATE, OUT,
# and perhaps TIME, CHANGED, FAIL_ON_LOST, ARGS and TARBALL.
#
# The tool is that of TARBALL, which is a file or a URL, or else the one on
# PATH. Without either, it is built into CACHE, unless it is there already.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"
# Whatever goes wrong here is no regression.
trap 'exit 2' ERR

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tarball=${TARBALL:-}
if [[ -z $tarball ]] && tool=$(command -v forall-fuzz); then
  FORALL_BIN=$(dirname "$tool")
else
  if [[ -z $tarball ]]; then
    tarball=${CACHE:-$work}/forall-fuzz.tar.xz
    if [[ ! -f $tarball ]]; then
      built=$("$root/ci/package.sh" --tarball)
      install -D "$built" "$tarball"
    fi
  elif [[ $tarball == https://* ]]; then
    curl --fail --silent --show-error --location --output "$work/tarball" "$tarball"
    tarball=$work/tarball
  fi
  tar -xf "$tarball" -C "$work" --strip-components 1
  FORALL_BIN=$work/bin
fi
export FORALL_BIN

# xargs splits words and takes quotes as a shell does, but runs nothing.
xargs --no-run-if-empty printf '%s\0' <<<"${ARGS:-}" >"$work/flags"
mapfile -d '' flags <"$work/flags"
[[ -z ${TIME:-} || " ${flags[*]}" =~ \ --(time|cases) ]] || flags+=(--time "$TIME")
[[ ${CHANGED-none} == none ]] || flags+=(--changed "$CHANGED")
[[ ${FAIL_ON_LOST:-} != true ]] || flags+=(--fail-on-lost)
status=0
"$root/ci/gate.sh" "$BASELINE" "$CANDIDATE" "$OUT" "${flags[@]}" || status=$?
if [[ -f $OUT/comment.md ]]; then
  echo "comment=$OUT/comment.md" >>"${GITHUB_OUTPUT:-/dev/null}"
fi
exit "$status"
