#!/usr/bin/env bash
# Runs `forall-fuzz gate` on this project's corpus and fresh cases. Under GitHub
# Actions it also writes the job summary, and an annotation for each regression.
#
#   ci/gate.sh BASELINE CANDIDATE DIR [GATE_FLAG...]
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

if (($# < 3)); then
  say "usage: ci/gate.sh BASELINE CANDIDATE DIR [GATE_FLAG...]"
  exit 2
fi
baseline=$1 candidate=$2 dir=$3 status=0
shift 3
find_tools
rm -f "$dir"/{summary.md,comment.md,annotations.txt}
corpus=("$root"/corpus/{upstream,known})
[[ $(basename "$candidate") != iree* ]] || corpus+=("$root/corpus/iree")
"$bin/forall-fuzz" gate --baseline "$baseline" --candidate "$candidate" --out "$dir" \
  "${corpus[@]}" "$@" || status=$?
[[ -n ${GITHUB_ACTIONS:-} ]] || exit "$status"

if [[ ! -f $dir/summary.md ]]; then
  echo "::error title=Fusion gate::The gate could not run; see the log."
  exit "$status"
fi
cat "$dir/summary.md" >>"${GITHUB_STEP_SUMMARY:-/dev/null}"
[[ ! -f $dir/annotations.txt ]] || cat "$dir/annotations.txt"
exit "$status"
