# Bugs of MLIR's tiling that show under many fusions. A finding that meets one
# is named after it, and not after the step that happened to meet it. This file
# is compiled into the tool, so that a finding's ID depends on nothing else.
#
# A rule applies to a reduced failure that matches one of `when` and has one of
# the traits in `suspects`, if an op with that trait also fails when it is only
# tiled. TRAIT in `cause` stands for that trait. The first rule that applies wins.

# The kinds of step that make no tiles.
exempt: [split-reduction]

rules:
  - cause: "any tiling: wrong type with cast-operand, TRAIT"
    when:
      - {verdicts: [invalid-ir], symptom: wrong type, traits: [cast-operand]}
    suspects: [pad]

  - cause: "any tiling: wrong slices with TRAIT"
    when:
      - {verdicts: [invalid-ir], symptom: wrong shape}
      - {verdicts: [mismatch, undefined, race, divergence], symptom: "*"}
    suspects: [floordiv-map, mod-map, reversed-map]

  - cause: "any tiling: an empty tile goes out of bounds with TRAIT"
    when:
      - {verdicts: [undefined], symptom: "*", traits: [empty-slice]}
      - {verdicts: [undefined], symptom: "*", traits: [num-threads]}
    suspects: [pack, unpack, compound-map]
    # Tile for more threads than there is work, and count only `undefined`.
    idle_threads: true
