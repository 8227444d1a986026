name: Fusion gate
description: >-
  Fails if a candidate build of mlir-opt or iree-opt breaks a fusion that a
  baseline build gets right. Run it in a Debian 12 container.
inputs:
  baseline:
    description: The path of the tool as it is before the change.
    required: true
  candidate:
    description: The path of the tool with the change.
    required: true
  time:
    description: How long to generate cases.
    default: 5m
  fail-on-lost:
    description: Whether a fusion that the candidate declines fails the gate too.
    default: "false"
  out:
    description: The folder for the findings, summary.json and junit.xml.
    default: forall-gate-out
runs:
  using: composite
  steps:
    - shell: bash
      env:
        BASELINE: ${{ inputs.baseline }}
        CANDIDATE: ${{ inputs.candidate }}
        TIME: ${{ inputs.time }}
        OUT: ${{ inputs.out }}
        LOST: ${{ inputs.fail-on-lost == 'true' && '--fail-on-lost' || '' }}
      run: >-
        "$GITHUB_ACTION_PATH/ci/gate.sh" "$BASELINE" "$CANDIDATE" "$OUT"
        --time "$TIME" ${LOST:+"$LOST"}
    - if: failure()
      uses: actions/upload-artifact@v7
      with:
        name: fusion-gate
        path: ${{ inputs.out }}
        overwrite: true
