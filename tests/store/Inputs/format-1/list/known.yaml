format: 1
issues:

  - id: "stored-issue"
    title: "fault wrong-loop-start: wrong values"
    versions: ["22.1.8"]
    reproducer: "known/stored-issue.mlir"
    signatures:
      - step: "fault wrong-loop-start"
        verdicts: [mismatch, undefined, race]
        traits: []
