name: Fusion gate
description: >-
  Fails if a candidate build of mlir-opt or iree-opt breaks what a baseline
  build gets right. It runs on x86-64 Linux with glibc 2.34 or later.
inputs:
  baseline:
    description: The path of the tool as it is before the change.
    required: true
  candidate:
    description: The path of the tool with the change.
    required: true
  changed:
    description: >-
      The git revision that the change starts from. Its tests, and those of the
      passes that it touches, are run and mutated.
    default: none
  time:
    description: How long to generate cases, unless args has --time or --cases.
    default: 5m
  args:
    description: Any further flags and paths for `forall-fuzz gate`, quoted as in a shell.
    default: ""
  fail-on-lost:
    description: Whether a fusion that the candidate declines fails the gate too.
    default: "false"
  out:
    description: The folder for the findings, summary.json and junit.xml.
    default: forall-gate-out
  tarball:
    description: >-
      The path or URL of forall-fuzz's tarball. Without it, a forall-fuzz on PATH
      is used, or else a cached build. Only Debian 12 can make that build.
    default: ""
  comment-token:
    description: If set, a confirmed regression is also a comment on the pull request.
    default: ""
runs:
  using: composite
  steps:
    - id: sources
      if: inputs.tarball == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find . -type f -not -path './.git/*' -not -path './build/*' -print0 |
          LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum)
        echo "digest=${digest%% *}" >>"$GITHUB_OUTPUT"
    - id: cache
      if: inputs.tarball == ''
      uses: actions/cache/restore@v6
      with:
        path: .forall-fuzz-cache
        key: forall-fuzz-${{ steps.sources.outputs.digest }}
    - id: gate
      shell: bash
      env:
        BASELINE: ${{ inputs.baseline }}
        CANDIDATE: ${{ inputs.candidate }}
        CHANGED: ${{ inputs.changed }}
        TIME: ${{ inputs.time }}
        ARGS: ${{ inputs.args }}
        FAIL_ON_LOST: ${{ inputs.fail-on-lost }}
        OUT: ${{ inputs.out }}
        TARBALL: ${{ inputs.tarball }}
        CACHE: .forall-fuzz-cache
      run: '"$GITHUB_ACTION_PATH/ci/action.sh"'
    - if: >-
        !cancelled() && inputs.tarball == '' && steps.cache.outputs.cache-hit != 'true' &&
        hashFiles('.forall-fuzz-cache/*') != ''
      uses: actions/cache/save@v6
      with:
        path: .forall-fuzz-cache
        key: forall-fuzz-${{ steps.sources.outputs.digest }}
    - if: failure()
      uses: actions/upload-artifact@v7
      with:
        name: fusion-gate
        path: ${{ inputs.out }}
        overwrite: true
    - if: >-
        failure() && steps.gate.outputs.comment && inputs.comment-token &&
        github.event.pull_request.number
      uses: actions/github-script@v8
      env:
        COMMENT: ${{ steps.gate.outputs.comment }}
      with:
        github-token: ${{ inputs.comment-token }}
        script: |
          await github.rest.issues.createComment({
            ...context.repo,
            issue_number: context.payload.pull_request.number,
            body: require("fs").readFileSync(process.env.COMMENT, "utf8"),
          });
