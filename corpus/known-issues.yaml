# Bugs of released compilers, which `forall-fuzz fuzz` counts but does not report.
# docs/findings.md explains the fields.
format: 2
issues:
  - id: tile-mod-map
    title: Tiling takes wrong slices through an indexing map with mod
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8"]
    upstream: https://github.com/llvm/llvm-project/issues/111830
    reproducer: upstream/tile-map-mod.mlir
    signatures:
      - {steps: [tile, tile-and-fuse, fuse-into-containing, tile-reduction, fuse-consumer], verdicts: [mismatch, undefined, race], traits: [compound-map, mod-map]}
      - {step: fuse-into-containing, verdicts: [invalid-ir], symptom: "slice along dimension runs out-of-bounds: >=", traits: [compound-map, mod-map]}
      - {steps: [tile-and-fuse, tile, tile-reduction, fuse-into-containing, fuse-consumer], verdicts: [invalid-ir], symptom: "wrong shape", traits: [compound-map, mod-map]}

  - id: tile-floordiv-map
    title: Tiling takes wrong slices through an indexing map with floordiv
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8"]
    upstream: https://github.com/llvm/llvm-project/pull/212240
    reproducer: known/tile-floordiv-map.mlir
    signatures:
      - {steps: [tile, tile-and-fuse, fuse-into-containing, tile-reduction, fuse-consumer], verdicts: [mismatch, undefined, race], traits: [compound-map, floordiv-map]}
      - {step: fuse-into-containing, verdicts: [invalid-ir], symptom: "slice along dimension runs out-of-bounds: >=", traits: [compound-map, floordiv-map]}
      - {steps: [tile, tile-and-fuse, tile-reduction, fuse-into-containing, fuse-consumer], verdicts: [invalid-ir], symptom: "wrong shape", traits: [compound-map, floordiv-map]}

  - id: tile-reversed-map
    title: Tiling takes wrong slices through an indexing map with a negative coefficient
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8", "iree-3.13", "iree-3.14"]
    upstream: https://github.com/llvm/llvm-project/issues/113021
    reproducer: upstream/tile-map-reversed.mlir
    signatures:
      - {steps: [tile, tile-and-fuse, fuse-into-containing, tile-reduction, fuse-consumer], verdicts: [mismatch, undefined, race], traits: [compound-map, reversed-map]}
      - {steps: [tile, tile-and-fuse, fuse-into-containing, tile-reduction, fuse-consumer], verdicts: [invalid-ir], symptom: "wrong shape", traits: [compound-map, reversed-map]}
      - {step: fuse-into-containing, verdicts: [invalid-ir], symptom: "expected offsets to be non-negative, but got -", traits: [compound-map, reversed-map]}

  - id: tile-empty-window
    title: An empty tile of an op with an offset or a window takes a slice out of bounds
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8", "iree-3.13", "iree-3.14"]
    reproducer: known/tile-empty-window.mlir
    signatures:
      - {step: tile, verdicts: [undefined], traits: [num-threads, compound-map]}
      - {steps: [fuse-into-containing, fuse-consumer], verdicts: [undefined], traits: [empty-slice, compound-map]}
      - {step: tile-reduction, verdicts: [undefined], traits: [compound-map, num-threads]}
      - {steps: [tile, tile-and-fuse, tile-reduction], verdicts: [undefined], traits: [compound-map, empty-tensor]}

  - id: tile-empty-pack
    title: An empty tile of linalg.pack takes a slice of negative size
    versions: ["21.1.8", "22.1.8", "iree-3.13", "iree-3.14"]
    reproducer: upstream/into-pack-idle-thread.mlir
    signatures:
      - {step: tile, verdicts: [undefined], traits: [num-threads, pack]}
      - {steps: [fuse-into-containing, fuse-consumer], verdicts: [undefined], traits: [empty-slice, pack]}

  - id: tile-empty-unpack
    title: An empty tile of linalg.unpack takes a slice out of bounds
    versions: ["22.1.8", "iree-3.14"]
    reproducer: known/tile-empty-unpack.mlir
    signatures:
      - {step: tile, verdicts: [undefined], traits: [num-threads, unpack]}
      - {steps: [fuse-into-containing, fuse-consumer], verdicts: [undefined], traits: [empty-slice, unpack]}

  - id: tile-unaligned-unpack
    title: A fused linalg.unpack assumes that its tile starts on an inner tile
    versions: ["20.1.8", "21.1.8", "22.1.8", "iree-3.13", "iree-3.14"]
    upstream: https://github.com/iree-org/iree/issues/20421
    reproducer: known/tile-unaligned-unpack.mlir
    signatures:
      - {step: tile-and-fuse, verdicts: [mismatch, undefined, race], traits: [unpack]}
      - {step: fuse-into-containing, verdicts: [mismatch, undefined], traits: [unpack]}
      - {steps: [pass iree-codegen-tile-and-distribute-to-workgroups-using-forall-op, pass iree-codegen-gpu-apply-tiling-level, pass iree-llvmcpu-tile-and-fuse-producer-consumer], verdicts: [mismatch, undefined, race], traits: [linalg.unpack]}

  - id: tile-pad-of-cast
    title: Tiling a tensor.pad of a tensor.cast changes its type
    versions: ["22.1.8", "iree-3.13", "iree-3.14"]
    reproducer: known/tile-pad-of-cast.mlir
    signatures:
      - {steps: [tile, tile-and-fuse, fuse-into-containing], verdicts: [invalid-ir], symptom: "wrong type", traits: [cast-operand, pad]}

  - id: tile-rank-0
    title: tile_using_forall reads the first loop of an op that has none
    versions: ["20.1.8", "21.1.8", "22.1.8"]
    upstream: https://github.com/llvm/llvm-project/pull/189000
    reproducer: upstream/tile-rank0.mlir
    signatures:
      - {step: tile, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [rank-0]}

  - id: into-strided-slice
    title: fuse_into_containing_op drops the stride of the slice
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8"]
    reproducer: upstream/into-strided-slice.mlir
    signatures:
      - {step: fuse-into-containing, verdicts: [mismatch, undefined, race], traits: [strided-slice]}

  - id: into-partial-yield
    title: fuse_into_containing_op gives later users a producer that the loop computes in part
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8", "iree-3.13", "iree-3.14"]
    reproducer: upstream/into-partial-use-after.mlir
    signatures:
      - {step: fuse-into-containing, verdicts: [mismatch, undefined, race], traits: [partial-cover, used-after]}

  - id: into-overlapping-yield
    title: fuse_into_containing_op yields a producer from tiles that overlap
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8", "iree-3.13", "iree-3.14"]
    reproducer: upstream/into-overlap-accumulates.mlir
    signatures:
      - {step: fuse-into-containing, verdicts: [mismatch, undefined, race], traits: [repeated-read, used-after]}
      - {step: fuse-into-containing, verdicts: [race], traits: [unpack, used-after]}

  - id: into-for-yield
    title: fuse_into_containing_op crashes on an scf.for when the producer has later users
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8", "iree-3.13", "iree-3.14"]
    reproducer: known/into-for-yield.mlir
    signatures:
      - {step: fuse-into-containing, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [sequential-loop, used-after]}

  - id: into-branch-yield
    title: fuse_into_containing_op yields a tile from inside an scf.if
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8", "iree-3.13", "iree-3.14"]
    reproducer: upstream/into-pad-consumer-dominance.mlir
    signatures:
      - {step: fuse-into-containing, verdicts: [invalid-ir], symptom: "use before definition", traits: [nested-use, used-after]}

  - id: into-pad-use-after-free
    title: fuse_into_containing_op uses freed IR when the slice is in a tiled tensor.pad
    versions: ["21.1.8", "22.1.8"]
    reproducer: upstream/into-pad-consumer-crash.mlir
    signatures:
      - {step: fuse-into-containing, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [nested-use]}

  - id: into-erased-slice
    title: fuse_into_containing_op returns a handle to a slice that it has erased
    versions: ["21.1.8", "22.1.8", "iree-3.13", "iree-3.14"]
    reproducer: known/into-erased-slice.mlir
    signatures:
      - {step: fuse-into-containing, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [slice-producer]}

  - id: into-outs-wrong-init
    title: Fusion through shared_outs takes the first init of a producer with several
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8"]
    reproducer: upstream/into-shared-outs-wrong-init.mlir
    signatures:
      - {step: fuse-into-containing, verdicts: [mismatch, undefined, race], traits: [as-init, multi-result]}
      - {step: fuse-into-containing, verdicts: [invalid-ir], symptom: "wrong type", traits: [as-init, multi-result]}

  - id: into-outs-partial
    title: Fusion through shared_outs loses the part of the producer that the loop skips
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8", "iree-3.13", "iree-3.14"]
    reproducer: known/into-outs-partial.mlir
    signatures:
      - {step: fuse-into-containing, verdicts: [mismatch, undefined, race], traits: [as-init, partial-cover]}

  - id: into-outs-second-read
    title: Fusion through shared_outs leaves a second reader with the old init
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8", "iree-3.13", "iree-3.14"]
    reproducer: known/into-outs-second-read.mlir
    signatures:
      - {step: fuse-into-containing, verdicts: [mismatch, undefined, race], traits: [as-init, used-twice]}
      - {step: fuse-into-containing, verdicts: [mismatch, undefined, race], traits: [as-init, used-after]}

  - id: into-shared-init
    title: fuse_into_containing_op makes a producer use the shared output that has its init
    versions: ["21.1.8", "22.1.8", "iree-3.13", "iree-3.14"]
    reproducer: known/into-shared-init.mlir
    signatures:
      - {step: fuse-into-containing, verdicts: [mismatch, undefined, race], traits: [shared-init]}
      - {step: fuse-into-containing, verdicts: [invalid-ir], symptom: "*", traits: [shared-init]}
      - {step: fuse-into-containing, verdicts: [race], traits: [used-after, used-twice]}
      - {step: fuse-into-containing, verdicts: [mismatch, race], symptom: "only after lowering", traits: [used-after]}

  - id: fuse-init-into-reduction
    title: Tile-and-fuse puts the init of a reduction inside the reduction loop
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8", "iree-3.13", "iree-3.14"]
    upstream: https://github.com/llvm/llvm-project/issues/58398
    reproducer: upstream/fuse-fill-into-reduction-loop.mlir
    signatures:
      - {step: tile-and-fuse, verdicts: [mismatch, undefined, race], traits: [as-init, tiled-reduction]}

  - id: yield-multi-result
    title: Yielding a producer with several results uses an offset before its definition
    versions: ["22.1.8"]
    upstream: https://github.com/llvm/llvm-project/pull/178190
    reproducer: upstream/yield-two-result-producer-into-pack.mlir
    signatures:
      - {step: tile-and-fuse, verdicts: [invalid-ir], symptom: "use before definition", traits: [multi-result, used-after]}

  - id: yield-pad
    title: Yielding a tensor.pad producer inserts the tile of one branch
    versions: ["22.1.8"]
    reproducer: known/yield-pad.mlir
    signatures:
      - {step: tile-and-fuse, verdicts: [invalid-ir], symptom: "use before definition", traits: [pad, used-after]}
      - {step: tile-and-fuse, verdicts: [invalid-ir], symptom: "wrong shape", traits: [pad, used-after]}

  - id: yield-unpack
    title: Yielding a linalg.unpack producer replaces its enlarged destination
    versions: ["19.1.7", "22.1.8"]
    reproducer: known/yield-unpack.mlir
    signatures:
      - {step: tile-and-fuse, verdicts: [invalid-ir], symptom: "*", traits: [unpack, used-after]}

  - id: yield-partial
    title: Tile-and-fuse yields a producer that the loop computes in part
    versions: ["19.1.7", "22.1.8"]
    reproducer: known/yield-partial.mlir
    signatures:
      - {step: tile-and-fuse, verdicts: [mismatch, undefined, race], traits: [partial-cover, used-after]}

  - id: yield-overlapping
    title: Tile-and-fuse yields a producer from tiles that overlap
    versions: ["19.1.7", "22.1.8"]
    reproducer: known/yield-overlapping.mlir
    signatures:
      - {step: tile-and-fuse, verdicts: [mismatch, undefined, race], traits: [repeated-read, used-after]}

  - id: yield-multi-dim-forall
    title: test.fuse_and_yield expects one loop per dimension of an scf.forall
    versions: ["19.1.7", "22.1.8"]
    reproducer: known/yield-multi-dim-forall.mlir
    signatures:
      - {step: tile-and-fuse, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [multi-dim-forall]}

  - id: consumer-reduction
    title: Consumer fusion tiles the reduction of the consumer
    versions: ["22.1.8"]
    reproducer: upstream/consumer-reduction-race.mlir
    signatures:
      - {step: fuse-consumer, verdicts: [mismatch, undefined, race], traits: [reduction]}

  - id: consumer-partial
    title: Consumer fusion skips the part of the result that the loop does not write
    versions: ["22.1.8"]
    reproducer: upstream/consumer-partial-write.mlir
    signatures:
      - {step: fuse-consumer, verdicts: [mismatch, undefined, race], traits: [partial-cover]}

  - id: consumer-unfinished-tile
    title: Consumer fusion runs the consumer on each partial result of a reduction loop
    versions: ["22.1.8"]
    reproducer: known/consumer-unfinished-tile.mlir
    signatures:
      - {step: fuse-consumer, verdicts: [mismatch, undefined, race], traits: [repeated-read]}

  - id: consumer-rank-reducing
    title: Consumer fusion ignores that the insert is rank-reducing
    versions: ["22.1.8"]
    reproducer: known/consumer-rank-reducing.mlir
    signatures:
      - {step: fuse-consumer, verdicts: [invalid-ir], symptom: "wrong rank", traits: [rank-reducing]}
      - {step: fuse-consumer, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [rank-reducing]}

  - id: consumer-two-operands
    title: Consumer fusion along one slice leaves another use of the loop inside it
    versions: ["19.1.7", "22.1.8"]
    upstream: https://github.com/llvm/llvm-project/pull/145193
    reproducer: upstream/consumer-two-loop-results.mlir
    signatures:
      - {step: fuse-consumer, verdicts: [invalid-ir], symptom: "use before definition", traits: [used-twice]}

  - id: consumer-outer-product
    title: Consumer fusion computes only the diagonal when two operands index one result differently
    versions: ["22.1.8"]
    reproducer: known/consumer-outer-product.mlir
    signatures:
      - {step: fuse-consumer, verdicts: [mismatch, undefined, race], traits: [used-twice]}

  - id: split-reduction-index
    title: split_reduction leaves linalg.index pointing at the old loops
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8", "iree-3.13", "iree-3.14"]
    upstream: https://github.com/llvm/llvm-project/issues/220505
    reproducer: upstream/split-reduction-index.mlir
    signatures:
      - {step: split-reduction, verdicts: [mismatch], traits: [index]}

  - id: split-reduction-compound-map
    title: split_reduction takes every index for a plain loop
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8", "iree-3.13", "iree-3.14"]
    reproducer: known/split-reduction-compound-map.mlir
    signatures:
      - {step: split-reduction, verdicts: [crash, hang, invalid-ir, mismatch, undefined, race], symptom: "*", traits: [compound-map]}

  - id: split-reduction-scaling
    title: The scaling form of split_reduction builds wrong operands
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8", "iree-3.13", "iree-3.14"]
    reproducer: upstream/split-scaling-matmul.mlir
    signatures:
      - {step: split-reduction, verdicts: [crash, invalid-ir, mismatch, undefined, race], symptom: "*", traits: [scaling]}

  - id: tile-reduction-index
    title: Tiling a reduction does not offset linalg.index
    versions: ["21.1.8", "22.1.8"]
    upstream: https://github.com/llvm/llvm-project/pull/188261
    reproducer: upstream/reduce-threads-index.mlir
    signatures:
      - {step: tile-reduction, verdicts: [mismatch], traits: [index]}
      - {step: tile-and-fuse, verdicts: [mismatch, undefined, race], traits: [index, partial-reduction]}

  - id: tile-reduction-cast
    title: Tiling a reduction of a tensor.cast gives the merge a wrong shape
    versions: ["22.1.8", "iree-3.13", "iree-3.14"]
    reproducer: known/tile-reduction-cast.mlir
    signatures:
      - {step: tile-reduction, verdicts: [invalid-ir], symptom: "wrong shape", traits: [cast-operand]}
      - {step: tile-and-fuse, verdicts: [invalid-ir], symptom: "wrong shape", traits: [cast-operand, partial-reduction]}

  - id: tile-reduction-constant-index
    title: Tiling a reduction gives the merge a wrong shape if the init has a constant index
    versions: ["22.1.8"]
    reproducer: known/tile-reduction-constant-index.mlir
    signatures:
      - {step: tile-reduction, verdicts: [invalid-ir], symptom: "wrong shape", traits: [compound-map, permuted-map]}
      - {step: tile-reduction, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [compound-map, permuted-map]}
      - {step: tile-and-fuse, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [compound-map, partial-reduction]}

  - id: pad-window-too-small
    title: pad_tiling_interface pads by a negative amount where a window does not reach the end
    versions: ["22.1.8"]
    reproducer: known/pad-window-too-small.mlir
    signatures:
      - {step: structured.pad_tiling_interface, verdicts: [undefined], traits: [compound-map]}

  - id: canon-single-trip
    title: Canonicalization of a single-trip scf.forall orders its results by its inserts
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8", "iree-3.13"]
    upstream: https://github.com/llvm/llvm-project/issues/222143
    reproducer: known/canon-single-trip.mlir
    signatures:
      - {step: canonicalize, verdicts: [invalid-ir, mismatch, undefined, race], symptom: "*", traits: [reordered-inserts]}

  - id: canon-cast
    title: Folding a tensor.cast into an scf.forall pairs inserts with the wrong outputs
    versions: ["19.1.7", "20.1.8", "21.1.8", "22.1.8"]
    upstream: https://github.com/llvm/llvm-project/issues/172981
    reproducer: upstream/canon-cast-swaps-results.mlir
    signatures:
      - {step: canonicalize, verdicts: [invalid-ir, mismatch, undefined, race], symptom: "*", traits: [cast-operand, reordered-inserts]}

  - id: canon-rank-reducing
    title: Canonicalization of a rank-reducing slice drops the wrong unit dimension
    versions: ["21.1.8", "22.1.8"]
    upstream: https://github.com/llvm/llvm-project/pull/178118
    reproducer: known/canon-rank-reducing.mlir
    signatures:
      - {step: canonicalize, verdicts: [crash, hang, invalid-ir, mismatch, undefined, race], symptom: "*", traits: [rank-reducing]}

  - id: canon-unpack-slice
    title: Canonicalization folds a slice into a linalg.unpack along a dimension without padding
    versions: ["22.1.8"]
    reproducer: known/canon-unpack-slice.mlir
    signatures:
      - {step: canonicalize, verdicts: [invalid-ir], symptom: "*", traits: [unpack]}

  - id: bufferize-equal-inits
    title: One-Shot Bufferize gives one buffer to two shared_outs with the same init
    versions: ["22.1.8"]
    reproducer: known/bufferize-equal-inits.mlir
    signatures:
      - {steps: [apply_cse, canonicalize, tile], verdicts: [mismatch, undefined, race], symptom: "only after lowering", traits: [multi-result]}

  - id: canon-unpack-of-pack
    title: Canonicalization folds an unpack of a pack away although the result is smaller
    versions: ["22.1.8", "iree-3.14"]
    reproducer: known/canon-unpack-of-pack.mlir
    signatures:
      - {step: canonicalize, verdicts: [mismatch, undefined, race], traits: [pack, unpack]}

  - id: canon-slice-in-terminator
    title: Canonicalization puts a tensor.extract_slice inside scf.forall.in_parallel
    versions: ["22.1.8"]
    reproducer: known/canon-slice-in-terminator.mlir
    signatures:
      - {step: canonicalize, verdicts: [invalid-ir], symptom: "expected only ParallelCombiningOpInterface ops", traits: [multi-result]}

  - id: iree-several-inserts
    title: Only the first parallel insert of a fused producer survives
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/several-inserts.mlir
    signatures:
      - {steps: [fuse-forall, iree-fuse-and-hoist], verdicts: [mismatch, undefined, race], traits: [partial-cover, producer, several-inserts]}

  - id: iree-nested-barrier
    title: fuse_forall puts a producer's barrier in a loop that threads run unevenly
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/nested-barrier.mlir
    signatures:
      - {step: fuse-forall, verdicts: [divergence], traits: [barrier-region, producer]}
      - {step: fuse-forall, verdicts: [mismatch, undefined, race], traits: [barrier-region, producer]}

  - id: iree-hoist-other-init
    title: Hoisting replaces a forall's init by that of the scf.for
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/hoist-other-init.mlir
    signatures:
      - {step: iree-fuse-and-hoist, verdicts: [mismatch, undefined, race], traits: [other-init, sequential-loop]}

  - id: iree-hoist-side-effect
    title: Hoisting makes every thread repeat the side effects beside a forall
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/hoist-side-effect.mlir
    signatures:
      - {step: iree-fuse-and-hoist, verdicts: [mismatch, undefined, race], traits: [sequential-loop, side-effect]}

  - id: iree-producer-in-warp
    title: A producer that uses its warp's id is spread over all warps
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/producer-in-warp.mlir
    signatures:
      - {step: iree-fuse-and-hoist, verdicts: [mismatch, undefined, race], traits: [in-warp, lanes, producer]}

  - id: iree-extract-stride
    title: Fusing an extract_slice consumer ignores its strides
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/extract-stride.mlir
    signatures:
      - {step: iree-fuse-and-hoist, verdicts: [mismatch, undefined, race], traits: [extract-consumer, strided-extract]}
      - {step: iree-fuse-and-hoist, verdicts: [mismatch, undefined, race], traits: [producer, strided-extract]}

  - id: iree-extract-strided-insert
    title: Fusing an extract_slice consumer ignores the strides of the parallel insert
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/extract-strided-insert.mlir
    signatures:
      - {step: iree-fuse-and-hoist, verdicts: [mismatch, undefined, race], traits: [extract-consumer, strided-slice]}

  - id: iree-fill-partial-cover
    title: A filled init is pulled into a loop that writes only a part of it
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/fill-partial-cover.mlir
    signatures:
      - {step: iree-fuse-and-hoist, verdicts: [mismatch, undefined, race], traits: [filled-init, partial-cover]}
      - {step: iree-fuse-and-hoist, verdicts: [mismatch, undefined, race], traits: [filled-init, zero-trip]}

  - id: iree-merge-lane-init
    title: Merging warps and lanes loses what the lane loop's init held
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/merge-lane-init.mlir
    signatures:
      - {step: iree-fuse-and-hoist, verdicts: [mismatch, undefined, race], traits: [filled-warp-tile, lanes, partial-cover, warps]}

  - id: iree-few-lanes
    title: Distribution runs a loop of fewer lanes than a subgroup on all of them
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/few-lanes.mlir
    signatures:
      - {step: iree-distribute, verdicts: [mismatch, undefined, race], traits: [few-lanes, lanes, warps]}

  - id: iree-global-fence
    title: Distribution's barriers do not order global memory
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/global-fence.mlir
    signatures:
      - {step: iree-distribute, verdicts: [mismatch, undefined, race], traits: [global-exchange]}

  - id: iree-fuse-spins
    title: fuse_forall never ends if the producer's user is no slice or reshape
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/fuse-spins.mlir
    signatures:
      - {step: fuse-forall, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [op-between, producer]}

  - id: iree-argument-init
    title: Fusion crashes on a producer whose init is a block argument
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/argument-init.mlir
    signatures:
      - {steps: [fuse-forall, iree-fuse-and-hoist], verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [argument-init, producer]}

  - id: iree-unmapped-producer
    title: Fusion crashes on a producer without a mapping
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/unmapped-producer.mlir
    signatures:
      - {steps: [fuse-forall, iree-fuse-and-hoist], verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [producer, unmapped]}

  - id: iree-no-inserts
    title: Fusion crashes on a producer that inserts nothing
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/no-inserts.mlir
    signatures:
      - {steps: [fuse-forall, iree-fuse-and-hoist], verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [no-inserts, producer]}

  - id: iree-zero-trip
    title: Fusion divides by the count of a loop without iterations
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/zero-trip.mlir
    signatures:
      - {steps: [fuse-forall, iree-fuse-and-hoist], verdicts: [invalid-ir], symptom: "no basis element may be statically non-positive", traits: [producer, zero-trip]}
      - {step: fuse-forall, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [producer, zero-trip]}

  - id: iree-reshape-dominance
    title: A reshape of the producer stays in front of the consumer that now defines its source
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/reshape-dominance.mlir
    signatures:
      - {steps: [iree-fuse-and-hoist, fuse-forall], verdicts: [invalid-ir], symptom: "use before definition", traits: [producer, reshape]}
      - {step: fuse-forall, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [producer, reshape]}

  - id: iree-hoist-carried-operand
    title: Hoisting breaks a forall that reads the carried tensor directly
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/hoist-carried-operand.mlir
    signatures:
      - {step: iree-fuse-and-hoist, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [carried-operand, sequential-loop]}

  - id: iree-hoist-yields-argument
    title: Hoisting crashes on an scf.for that yields a block argument
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/hoist-yields-argument.mlir
    signatures:
      - {step: iree-fuse-and-hoist, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [sequential-loop, yields-argument]}

  - id: iree-extract-rank-reducing
    title: Fusing a rank-reducing extract_slice consumer builds a wrong collapse_shape
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/extract-rank-reducing.mlir
    signatures:
      - {step: iree-fuse-and-hoist, verdicts: [invalid-ir], symptom: "wrong rank", traits: [extract-consumer, rank-reducing-extract]}
      - {step: iree-fuse-and-hoist, verdicts: [invalid-ir], symptom: "wrong shape", traits: [extract-consumer, rank-reducing-extract]}
      - {step: iree-fuse-and-hoist, verdicts: [mismatch, undefined, race], traits: [extract-consumer, rank-reducing-extract]}
      - {step: iree-fuse-and-hoist, verdicts: [undefined], traits: [empty-slice, producer, rank-reducing]}

  - id: iree-extract-rank-reducing-insert
    title: Fusing an extract_slice consumer mistypes a rank-reducing parallel insert
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/extract-rank-reducing-insert.mlir
    signatures:
      - {step: iree-fuse-and-hoist, verdicts: [invalid-ir], symptom: "wrong shape", traits: [extract-consumer, rank-reducing]}
      - {step: iree-fuse-and-hoist, verdicts: [invalid-ir], symptom: "wrong rank", traits: [producer, rank-reducing]}
      - {step: iree-fuse-and-hoist, verdicts: [invalid-ir], symptom: "wrong shape", traits: [producer, rank-reducing]}

  - id: iree-extract-then-collapse
    title: Fusing an extract_slice and then a collapse_shape gives a slice of the wrong type
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/extract-then-collapse.mlir
    signatures:
      - {step: iree-fuse-and-hoist, verdicts: [invalid-ir], symptom: "wrong shape", traits: [collapse-consumer, extract-consumer]}

  - id: iree-collapse-idle-thread
    title: Fusing a collapse_shape asserts that the offset of an idle thread is in bounds
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/collapse-idle-thread.mlir
    signatures:
      - {step: iree-fuse-and-hoist, verdicts: [undefined], traits: [collapse-consumer, empty-slice]}
      - {step: iree-fuse-and-hoist, verdicts: [undefined], traits: [empty-slice, producer, reshape]}

  - id: iree-extract-nested-init
    title: Fusing an extract_slice consumer leaves an inner loop's output with the old type
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/extract-nested-init.mlir
    signatures:
      - {step: iree-fuse-and-hoist, verdicts: [invalid-ir], symptom: "wrong type", traits: [extract-consumer, lanes, warps]}

  - id: iree-consumer-partial-cover
    title: A consumer is fused into a loop that writes only a part of its result
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/consumer-partial-cover.mlir
    signatures:
      - {step: iree-fuse-and-hoist, verdicts: [mismatch, undefined, race], traits: [partial-cover, tilable-consumer]}
      - {step: iree-fuse-and-hoist, verdicts: [mismatch, undefined, race], traits: [tilable-consumer, zero-trip]}
      - {step: iree-fuse-and-hoist, verdicts: [mismatch, undefined, race], traits: [op-between, producer, zero-trip]}
      - {step: iree-fuse-and-hoist, verdicts: [mismatch, undefined, race], traits: [op-between, partial-cover, producer]}

  - id: iree-pcf-partial-cover
    title: A consumer is fused into a pcf.loop that writes only a part of its result
    versions: ["iree-3.14"]
    reproducer: iree/pcf-partial-cover.mlir
    signatures:
      - {step: pass iree-pcf-fuse-consumers, verdicts: [mismatch, undefined, race], traits: [partial-cover]}

  - id: iree-pcf-consumer-reduction
    title: A reduction is fused into a pcf.loop along the dimension that it reduces
    versions: ["iree-3.14"]
    reproducer: iree/pcf-consumer-reduction.mlir
    signatures:
      - {step: pass iree-pcf-fuse-consumers, verdicts: [mismatch, undefined, race], traits: [reduction]}

  - id: iree-consumer-rank-reducing
    title: A consumer is fused through a rank-reducing parallel insert with the wrong rank
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/consumer-rank-reducing.mlir
    signatures:
      - {step: iree-fuse-and-hoist, verdicts: [invalid-ir], symptom: "wrong rank", traits: [rank-reducing, tilable-consumer]}

  - id: iree-fill-strided-hang
    title: The pass never ends on a filled init of a loop with strided slices
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/fill-strided-hang.mlir
    signatures:
      - {step: iree-fuse-and-hoist, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [filled-init]}

  - id: iree-combine-dominance
    title: Combining barrier regions leaves a use in front of its definition
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/combine-dominance.mlir
    signatures:
      - {step: iree-combine-barriers, verdicts: [invalid-ir], symptom: "use before definition", traits: [barrier-region]}

  - id: llvm-tile-mod-map
    title: Tiling takes wrong slices through an indexing map with mod
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/llvm-tile-mod-map.mlir
    signatures:
      - {steps: [tile, fuse-into-containing, tile-reduction, tile-and-fuse], verdicts: [mismatch, undefined, race], traits: [compound-map, mod-map]}
      - {step: "*", verdicts: [invalid-ir, mismatch, undefined, race], symptom: "*", traits: [tiled-irregular-map]}

  - id: llvm-into-pad-dim-user
    title: fuse_into_containing_op crashes on the source of a tiled pad with a dynamic size
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/llvm-into-pad-dim-user.mlir
    signatures:
      - {step: fuse-into-containing, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [dim-user, nested-use]}
      - {step: fuse-into-containing, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [nested-use]}

  - id: llvm-into-pad-used-after
    title: fuse_into_containing_op breaks on the source of a pad that it has fused
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/llvm-into-pad-used-after.mlir
    signatures:
      - {step: fuse-into-containing, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [nested-use, used-after]}
      - {step: fuse-into-containing, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [nested-use, used-twice]}
      - {step: fuse-into-containing, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [nested-use, pad]}

  - id: llvm-into-multi-result-init
    title: fuse_into_containing_op takes the wrong init of a producer with several results
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/llvm-into-multi-result-init.mlir
    signatures:
      - {step: fuse-into-containing, verdicts: [mismatch, undefined, race], traits: [as-init, multi-result]}
      - {step: fuse-into-containing, verdicts: [invalid-ir], symptom: "wrong type", traits: [as-init, multi-result]}

  - id: llvm-into-strided-slice
    title: fuse_into_containing_op ignores the strides of a slice
    versions: ["iree-3.13", "iree-3.14"]
    reproducer: iree/llvm-into-strided-slice.mlir
    signatures:
      - {step: fuse-into-containing, verdicts: [mismatch, undefined, race], traits: [strided-slice]}

  - id: elementwise-reads-init
    title: Elementwise fusion updates the init of a producer once for each element that reads it
    versions: ["22.1.8"]
    reproducer: known/elementwise-reads-init.mlir
    signatures:
      - {steps: [pass linalg-fuse-elementwise-ops, pass iree-dispatch-creation-elementwise-op-fusion], verdicts: [mismatch, undefined, race], traits: [linalg.generic, reads-init]}

  - id: unit-dims-window
    title: Folding unit dimensions gives a window the size of an input that is larger than it reaches
    versions: ["22.1.8"]
    reproducer: known/unit-dims-window.mlir
    signatures:
      - {steps: [pass linalg-fold-unit-extent-dims, apply_patterns.linalg.fold_unit_extent_dims_via_slices], verdicts: [invalid-ir], symptom: "wrong shape", traits: [compound-map]}
      - {steps: [pass linalg-fold-unit-extent-dims, apply_patterns.linalg.fold_unit_extent_dims_via_slices], verdicts: [mismatch, undefined, race], traits: [compound-map]}

  - id: unit-dims-cast
    title: Folding unit dimensions expands the result of a cast init to a size of 0
    versions: ["22.1.8"]
    reproducer: known/unit-dims-cast.mlir
    signatures:
      - {step: pass linalg-fold-unit-extent-dims, verdicts: [mismatch, undefined, race], traits: [cast-operand]}

  - id: canon-unsigned-copy
    title: Canonicalization turns an unsigned linalg.copy over a fill into a signed one
    versions: ["22.1.8"]
    reproducer: known/canon-unsigned-copy.mlir
    signatures:
      - {step: "*", verdicts: [mismatch, undefined, race], traits: [linalg.copy, linalg.fill, unsigned]}

  - id: canon-strided-pad
    title: Canonicalization of a pad that is inserted into a fill ignores the stride of the insertion
    versions: ["22.1.8"]
    reproducer: known/canon-strided-pad.mlir
    signatures:
      - {step: "*", verdicts: [mismatch, undefined, race], traits: [linalg.fill, strided-slice, tensor.insert_slice, tensor.pad]}

  - id: canon-constant-in-mask
    title: Canonicalization puts a second op inside a vector.mask
    versions: ["22.1.8"]
    reproducer: known/canon-constant-in-mask.mlir
    signatures:
      - {step: canonicalize, verdicts: [invalid-ir], symptom: "expects only one operation to mask", traits: [vector.mask]}

  - id: specialize-unsigned
    title: Specializing a generic to linalg.matmul loses its unsigned or bitwise casts
    versions: ["22.1.8"]
    reproducer: known/specialize-unsigned.mlir
    signatures:
      - {step: pass linalg-specialize-generic-ops, verdicts: [mismatch, undefined, race], traits: [linalg.generic, unsigned]}

  - id: specialize-transposed
    title: Specializing a generic to linalg.matmul ignores that an operand is transposed
    versions: ["22.1.8"]
    reproducer: known/specialize-transposed.mlir
    signatures:
      - {step: pass linalg-specialize-generic-ops, verdicts: [mismatch, undefined, race], traits: [linalg.generic, matmul]}
      - {step: pass linalg-specialize-generic-ops, verdicts: [invalid-ir], symptom: "wrong shape", traits: [linalg.generic, matmul]}

  - id: specialize-two-results
    title: Specializing crashes on a generic that fills one of two results
    versions: ["22.1.8"]
    reproducer: known/specialize-two-results.mlir
    signatures:
      - {step: pass linalg-specialize-generic-ops, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [linalg.generic, multi-result]}

  - id: vectorize-pad-low
    title: Masked vectorization of tensor.pad ignores the low padding
    versions: ["22.1.8"]
    reproducer: known/vectorize-pad-low.mlir
    signatures:
      - {step: structured.vectorize, verdicts: [mismatch, undefined, race], traits: [tensor.pad]}

  - id: vectorize-pack-sizes
    title: Masked vectorization of linalg.pack reads past the end of its list of sizes
    versions: ["22.1.8"]
    reproducer: known/vectorize-pack-sizes.mlir
    signatures:
      - {step: structured.vectorize, verdicts: [crash, hang, invalid-ir], symptom: "*", traits: [linalg.pack]}

  - id: vectorize-strided-insert
    title: Vectorizing tensor.insert_slice ignores its strides
    versions: ["22.1.8"]
    reproducer: known/vectorize-strided-insert.mlir
    signatures:
      - {step: structured.vectorize_children_and_apply_patterns, verdicts: [mismatch, undefined, race], traits: [strided-slice, tensor.insert_slice]}

  - id: vectorize-unsigned-contraction
    title: Vectorizing to a named contraction extends unsigned operands with their sign
    versions: ["22.1.8"]
    upstream: https://github.com/llvm/llvm-project/pull/216283
    reproducer: reports/vectorize-unsigned-contraction.mlir
    signatures:
      - {step: structured.vectorize, verdicts: [mismatch, undefined, race], traits: [linalg.matmul, unsigned]}

  - id: vector-to-scf-mask
    title: convert-vector-to-scf unrolls a transfer inside its vector.mask
    versions: ["22.1.8"]
    reproducer: known/vector-to-scf-mask.mlir
    signatures:
      - {step: pass convert-vector-to-scf, verdicts: [invalid-ir], symptom: "expects only one operation to mask", traits: [vector.mask]}

  - id: affine-fusion-overwrites
    title: Affine fusion overwrites an element that the producer still has to read
    versions: ["22.1.8"]
    reproducer: reports/affine-fusion-overwrites-input.mlir
    signatures:
      - {step: pass affine-loop-fusion, verdicts: [mismatch, undefined, race], traits: [affine.for, overwrites-read]}

  - id: affine-fusion-drops-iterations
    title: Affine fusion drops the iterations of a producer that a transposed consumer does not read
    versions: ["22.1.8"]
    reproducer: known/affine-fusion-drops-iterations.mlir
    signatures:
      - {step: pass affine-loop-fusion, verdicts: [mismatch], traits: [affine.for, transposed-read]}

  - id: affine-fusion-past-call
    title: Affine fusion moves a loop past a call that uses its buffer
    versions: ["22.1.8"]
    reproducer: reports/affine-fusion-past-call.mlir
    signatures:
      - {step: pass affine-loop-fusion, verdicts: [mismatch, undefined, race], traits: [affine.for, call]}

  - id: affine-fusion-symbolic
    title: Affine fusion crashes on a sibling nest with symbolic bounds
    versions: ["22.1.8"]
    reproducer: known/affine-fusion-symbolic.mlir
    signatures:
      - {step: pass affine-loop-fusion, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [affine.for, dynamic-bound]}

  - id: affine-fusion-tiled
    title: Affine fusion of a tiled nest uses an induction variable outside its loop
    versions: ["22.1.8"]
    reproducer: known/affine-fusion-tiled.mlir
    signatures:
      - {step: pass affine-loop-fusion, verdicts: [invalid-ir], symptom: "use before definition", traits: [affine.for, dynamic-bound]}

  - id: affine-tile-dependence
    title: Affine tiling reorders iterations that depend on each other
    versions: ["22.1.8"]
    reproducer: known/affine-tile-dependence.mlir
    signatures:
      - {step: pass affine-loop-tile, verdicts: [mismatch, undefined, race], traits: [affine.for, overwrites-read]}

  - id: affine-unroll-empty
    title: The remainder of an unrolled affine.for runs although the range is empty
    versions: ["22.1.8"]
    reproducer: known/affine-unroll-empty.mlir
    signatures:
      - {step: pass affine-loop-unroll, verdicts: [mismatch, undefined, race], traits: [affine.for, dynamic-bound]}

  - id: affine-unroll-jam
    title: Unroll-and-jam does not check dependences
    versions: ["22.1.8"]
    reproducer: known/affine-unroll-jam.mlir
    signatures:
      - {step: pass affine-loop-unroll-jam, verdicts: [mismatch, undefined, race], traits: [affine.for, overwrites-read]}

  - id: affine-copy-step
    title: Affine copy generation writes back elements that a strided loop never stored
    versions: ["22.1.8"]
    reproducer: known/affine-copy-step.mlir
    signatures:
      - {step: pass affine-data-copy-generate, verdicts: [mismatch, undefined, race], traits: [affine.for, loop-step]}

  - id: affine-vectorize-bound
    title: The affine vectorizer stores whole vectors beyond the bound of the loop
    versions: ["22.1.8"]
    reproducer: known/affine-vectorize-bound.mlir
    signatures:
      - {step: pass affine-super-vectorize, verdicts: [mismatch, undefined, race], traits: [affine.for]}

  - id: affine-vectorize-invariant
    title: The affine vectorizer broadcasts in a store whose address does not vary
    versions: ["22.1.8"]
    reproducer: known/affine-vectorize-invariant.mlir
    signatures:
      - {step: pass affine-super-vectorize, verdicts: [invalid-ir], symptom: "wrong shape", traits: [affine.for]}

  - id: coalesce-empty
    title: Coalescing loops without iterations delinearizes by 0
    versions: ["22.1.8"]
    reproducer: known/coalesce-empty.mlir
    signatures:
      - {step: pass affine-loop-coalescing, verdicts: [invalid-ir], symptom: "no basis element may be statically non-positive", traits: [scf.for]}
      - {step: pass affine-loop-coalescing, verdicts: [mismatch, undefined, race], traits: [dynamic-bound, scf.for]}

  - id: int-range-affine-for
    title: Integer range analysis crashes on an affine.for whose bound is no constant
    versions: ["22.1.8"]
    reproducer: known/int-range-affine-for.mlir
    signatures:
      - {steps: [pass int-range-optimizations, pass arith-int-range-narrowing, pass arith-unsigned-when-equivalent], verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [affine.for, dynamic-bound]}

  - id: linalg-to-affine-bound
    title: Lowering linalg to affine loops takes a bound that is no valid symbol
    versions: ["22.1.8"]
    reproducer: known/linalg-to-affine-bound.mlir
    signatures:
      - {step: pass convert-linalg-to-affine-loops, verdicts: [invalid-ir], symptom: "operand cannot be used as a dimension id", traits: [memref.subview]}

  - id: parallel-tiling-guard
    title: Tiling scf.parallel without min and max guards the tile wrongly if the step is not 1
    versions: ["22.1.8"]
    reproducer: known/parallel-tiling-guard.mlir
    signatures:
      - {step: pass scf-parallel-loop-tiling, verdicts: [mismatch, undefined, race], traits: [loop-step, scf.parallel]}

  - id: parallel-tiling-negative
    title: Tiling scf.parallel compares a negative index as unsigned
    versions: ["22.1.8"]
    reproducer: upstream/parallel-tiling-negative-lb.mlir
    signatures:
      - {step: pass scf-parallel-loop-tiling, verdicts: [mismatch, undefined, race], traits: [negative-bound, scf.parallel]}

  - id: peel-front-empty
    title: Peeling the first iteration runs it although the loop has none
    versions: ["22.1.8"]
    reproducer: upstream/peel-empty-range.mlir
    signatures:
      - {step: pass scf-for-loop-peeling, verdicts: [mismatch, undefined, race], traits: [dynamic-bound, scf.for]}

  - id: peel-last-empty
    title: Peeling the last iteration runs it although the range is negative
    versions: ["22.1.8"]
    reproducer: known/peel-last-empty.mlir
    signatures:
      - {step: pass scf-for-loop-peeling, verdicts: [mismatch, undefined, race], traits: [dynamic-bound, loop-step, scf.for]}
      - {step: pass scf-for-loop-peeling, verdicts: [mismatch, undefined, race], traits: [loop-step, scf.for]}

  - id: forall-to-for-outputs
    title: scf-forall-to-for drops the shared outputs of a loop
    versions: ["22.1.8"]
    reproducer: upstream/forall-to-for-shared-outs.mlir
    signatures:
      - {step: pass scf-forall-to-for, verdicts: [crash, hang, invalid-ir], symptom: "*", traits: [scf.forall]}

  - id: flatten-dynamic-alloc
    title: flatten-memref loses the size of a dynamic allocation
    versions: ["22.1.8"]
    reproducer: known/flatten-dynamic-alloc.mlir
    signatures:
      - {step: pass flatten-memref, verdicts: [invalid-ir], symptom: "incorrect number of dynamic sizes, has , expected", traits: [memref.alloc]}

  - id: flatten-tensor-transfer
    title: flatten-memref crashes on a vector transfer of a tensor
    versions: ["22.1.8"]
    reproducer: known/flatten-tensor-transfer.mlir
    signatures:
      - {step: pass flatten-memref, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [vector.transfer_read]}

  - id: flatten-vector-rank
    title: flatten-memref keeps the rank of a vector that it writes to a flat buffer
    versions: ["22.1.8"]
    reproducer: known/flatten-vector-rank.mlir
    signatures:
      - {step: pass flatten-memref, verdicts: [invalid-ir], symptom: "wrong rank", traits: [vector.transfer_write]}

  - id: bufferize-read-of-output
    title: One-Shot Bufferize lets one parallel insert overwrite what the next one inserts
    versions: ["22.1.8"]
    reproducer: known/bufferize-read-of-output.mlir
    signatures:
      - {steps: [pass one-shot-bufferize, bufferization.one_shot_bufferize], verdicts: [mismatch, undefined, race], traits: [multi-result, scf.forall]}

  - id: split-reduction-dynamic
    title: split_reduction builds a tensor.empty without sizes if a parallel loop is dynamic
    versions: ["22.1.8"]
    reproducer: known/split-reduction-dynamic.mlir
    signatures:
      - {step: split-reduction, verdicts: [invalid-ir], symptom: "incorrect number of dynamic sizes, has , expected", traits: [dynamic-shape]}
      - {step: split-reduction, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [dynamic-shape]}
      - {step: split-reduction, verdicts: [invalid-ir], symptom: "wrong shape", traits: [cast-operand, dynamic-shape]}

  - id: flatten-elementwise-broadcast
    title: flatten_elementwise collapses an operand that is broadcast or transposed
    versions: ["22.1.8"]
    reproducer: known/flatten-elementwise-broadcast.mlir
    signatures:
      - {step: structured.flatten_elementwise, verdicts: [crash, hang, invalid-ir], symptom: "*", traits: [linalg.transpose]}
      - {step: structured.flatten_elementwise, verdicts: [crash, hang, invalid-ir], symptom: "*", traits: [linalg.generic]}

  - id: img2col-batch
    title: im2col of a depthwise convolution is wrong for a batch of more than one
    versions: ["22.1.8"]
    reproducer: known/img2col-batch.mlir
    signatures:
      - {step: structured.convert_conv2d_to_img2col, verdicts: [invalid-ir], symptom: "wrong shape", traits: [linalg.depthwise_conv_2d_nhwc_hwc]}

  - id: transpose-conv-dynamic
    title: transpose_conv2d builds a tensor.empty without sizes for a dynamic filter
    versions: ["22.1.8"]
    reproducer: known/transpose-conv-dynamic.mlir
    signatures:
      - {step: structured.transpose_conv2d, verdicts: [invalid-ir], symptom: "incorrect number of dynamic sizes, has , expected", traits: [linalg.conv_2d_nhwc_fhwc]}

  - id: llvm-tile-floordiv-map
    title: Tiling by thread count, or fusing, still takes wrong slices through a map with floordiv
    versions: ["iree-3.14"]
    reproducer: iree/llvm-tile-floordiv-map.mlir
    signatures:
      - {steps: [tile, tile-and-fuse, fuse-into-containing, tile-reduction], verdicts: [mismatch, undefined, race], traits: [compound-map, floordiv-map]}

  - id: affine-licm-store
    title: Affine LICM hoists a store out of a loop that may have no iterations
    versions: ["22.1.8"]
    reproducer: known/affine-licm-store.mlir
    signatures:
      - {step: pass affine-loop-invariant-code-motion, verdicts: [mismatch, undefined, race], traits: [affine.for, dynamic-bound]}

  - id: affine-unroll-outer-yield
    title: Unrolling an affine.for loses a yielded value that is defined outside it
    versions: ["22.1.8"]
    reproducer: known/affine-unroll-outer-yield.mlir
    signatures:
      - {step: pass affine-loop-unroll, verdicts: [mismatch, undefined, race], traits: [affine.for, multi-result]}

  - id: fold-pad-into-pack
    title: Folding a pad into a linalg.pack ignores padding on a dimension that is not tiled
    versions: ["22.1.8"]
    reproducer: known/fold-pad-into-pack.mlir
    signatures:
      - {step: "*", verdicts: [invalid-ir], symptom: "expected for the packed domain value, got", traits: [linalg.pack, tensor.pad]}

  - id: canon-multi-reduction
    title: A vector.multi_reduction over no dimension folds to its source, without the accumulator
    versions: ["22.1.8"]
    reproducer: known/canon-multi-reduction.mlir
    signatures:
      - {step: canonicalize, verdicts: [mismatch, undefined, race], traits: [vector.multi_reduction]}

  - id: canon-masked-copy
    title: A masked vector copy between tensors folds to its whole source
    versions: ["22.1.8"]
    reproducer: known/canon-masked-copy.mlir
    signatures:
      - {step: canonicalize, verdicts: [mismatch, undefined, race], traits: [mask-operand, vector.transfer_read, vector.transfer_write]}

  - id: bufferize-masked-write
    title: One-Shot Bufferize takes a masked transfer_write to overwrite all of its tensor
    versions: ["22.1.8"]
    reproducer: known/bufferize-masked-write.mlir
    signatures:
      - {step: pass one-shot-bufferize, verdicts: [mismatch, undefined, race], traits: [mask-operand, vector.transfer_write]}

  - id: peel-integer-loop
    title: Peeling an scf.for over i32 hands its bounds to affine.apply
    versions: ["22.1.8"]
    reproducer: known/peel-integer-loop.mlir
    signatures:
      - {step: pass scf-for-loop-peeling, verdicts: [invalid-ir], symptom: "operand must be variadic of index, but got", traits: [scf.for]}

  - id: llvm-consumer-reduction
    title: IREE's tiling passes fuse a consumer that reduces a tiled dimension
    versions: ["iree-3.14"]
    reproducer: iree/llvm-consumer-reduction.mlir
    signatures:
      - {steps: [pass iree-codegen-tile-and-distribute-to-workgroups-using-forall-op, pass iree-codegen-gpu-apply-tiling-level, pass iree-llvmcpu-tile-and-fuse-producer-consumer], verdicts: [mismatch, undefined, race], traits: [reduction]}
      - {step: iree-fuse-and-hoist, verdicts: [race], traits: [chain, producer, unmapped]}

  - id: iree-multi-use-reads-init
    title: Fusing a producer with several uses updates its init once for each element that reads it
    versions: ["iree-3.14"]
    reproducer: iree/multi-use-reads-init.mlir
    signatures:
      - {step: pass iree-dispatch-creation-fuse-multi-use-elementwise-producer, verdicts: [mismatch, undefined, race], traits: [reads-init]}

  - id: iree-transpose-reads-init
    title: Propagating a transpose into a generic replaces an init that is read by an empty tensor
    versions: ["iree-3.14"]
    reproducer: iree/transpose-reads-init.mlir
    signatures:
      - {step: pass iree-global-opt-propagate-linalg-transpose, verdicts: [mismatch, undefined, race], traits: [reads-init]}

  - id: iree-dispatch-pad-of-cast
    title: Forming a dispatch region aborts on a pad of a tensor.cast
    versions: ["iree-3.14"]
    reproducer: iree/dispatch-pad-of-cast.mlir
    signatures:
      - {step: pass iree-dispatch-creation-form-dispatch-regions, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [cast-operand, tensor.pad]}

  - id: iree-decompose-tiled-pack
    title: Decomposing packs builds slices of the wrong rank inside a forall
    versions: ["iree-3.14"]
    reproducer: iree/decompose-tiled-pack.mlir
    signatures:
      - {step: pass iree-codegen-decompose-pack-unpack-ops, verdicts: [crash, hang, invalid-ir], symptom: "*", traits: [scf.forall, tensor.extract_slice]}
      - {step: pass iree-codegen-decompose-pack-unpack-ops, verdicts: [mismatch, undefined, race], traits: [scf.forall, tensor.extract_slice]}

  - id: iree-tile-pad-cast
    title: Tiling to threads casts the tile of a fused pad to a size that it does not have
    versions: ["iree-3.14"]
    reproducer: iree/tile-pad-cast.mlir
    signatures:
      - {steps: [pass iree-codegen-tile-and-distribute-to-workgroups-using-forall-op, pass iree-codegen-gpu-apply-tiling-level, pass iree-llvmcpu-tile-and-fuse-producer-consumer], verdicts: [mismatch, undefined, race], traits: [tensor.pad]}

  - id: model-softmax-transposed
    title: A softmax that is read both plainly and transposed is tiled as if each row stood alone
    versions: ["iree-3.14"]
    reproducer: models/known/softmax-and-its-transpose.mlir
    signatures:
      - {step: pass iree-codegen-tile-and-distribute-to-workgroups-using-forall-op, verdicts: [mismatch, undefined, race], traits: [softmax]}

  - id: model-unsigned-mfma
    title: A product of unsigned bytes is given to a signed MFMA intrinsic
    versions: ["iree-3.14"]
    reproducer: models/known/unsigned-mfma.mlir
    signatures:
      - {step: pass iree-codegen-gpu-pack-to-intrinsics, verdicts: [mismatch, undefined, race], traits: [matmul, unsigned]}

  - id: model-mma-sync-transposed
    title: The accumulator of a transposed mma.sync is dealt to the lanes in the wrong order
    versions: ["iree-3.14"]
    reproducer: models/known/mma-sync-transposed.mlir
    signatures:
      - {step: pass iree-gpu-distribute-inner-tiled-to-lanes, verdicts: [mismatch, undefined, race], traits: [convolution]}

  - id: model-gather-of-slice
    title: Bufferizing a vector.gather from a slice keeps the offsets of a dense tensor
    versions: ["iree-3.14"]
    reproducer: models/known/gather-of-slice.mlir
    signatures:
      - {step: pass iree-codegen-iree-comprehensive-bufferize, verdicts: [mismatch, undefined, race], traits: [gather]}

  - id: model-padded-gather
    title: Padding a reduction feeds poison to the index of a fused gather
    versions: ["iree-3.14"]
    reproducer: models/known/padded-gather.mlir
    signatures:
      - {step: pass iree-codegen-gpu-apply-padding-level, verdicts: [mismatch, undefined, race], traits: [dynamic-shape, gather]}

  - id: model-shared-operands
    title: VectorDistribute keeps the operands of a convolution in shared memory without barriers
    versions: ["iree-3.14"]
    reproducer: models/known/shared-operands.mlir
    signatures:
      - {steps: [pass iree-codegen-hoist-statically-bound-allocations, pass iree-codegen-generic-vectorization], verdicts: [mismatch, undefined, race], traits: [convolution]}

  - id: model-accumulator-fence
    title: An accumulator is read and written in global memory across barriers that fence only shared memory
    versions: ["iree-3.14"]
    reproducer: models/known/accumulator-fence.mlir
    signatures:
      - {step: iree-distribute, verdicts: [mismatch, undefined, race], traits: [reduction]}

  - id: model-pad-in-each-workgroup
    title: With padding fused into consumers, every workgroup writes the whole padded tensor
    versions: ["iree-3.14"]
    reproducer: models/known/pad-in-each-workgroup.mlir
    signatures:
      - {step: "*", verdicts: [race], traits: [pad, reduction]}

  - id: model-exp-of-nan
    title: The approximation of exp converts NaN to an integer
    versions: ["iree-3.14"]
    reproducer: models/known/exp-of-nan.mlir
    signatures:
      - {step: "*", verdicts: [undefined], symptom: "only with NaN, an infinity or -0", traits: [softmax]}
      - {step: pass iree-codegen-math-transform, verdicts: [mismatch, undefined, race], traits: [softmax]}

  - id: model-dynamic-pack
    title: Distributing the workgroups of a dynamic pack delinearizes by 0
    versions: ["iree-3.14"]
    reproducer: models/known/dynamic-pack.mlir
    signatures:
      - {step: pass iree-codegen-reconcile-translation-info, verdicts: [invalid-ir], symptom: "no basis element may be statically non-positive", traits: []}

  - id: model-unpack-two-readers
    title: Tiling to workgroups mistypes a linalg.unpack that two ops read
    versions: ["iree-3.14"]
    reproducer: models/known/unpack-two-readers.mlir
    signatures:
      - {step: pass iree-codegen-tile-and-distribute-to-workgroups-using-forall-op, verdicts: [invalid-ir], symptom: "failed to verify that result type matches type of dest", traits: []}

  - id: model-unit-dims-window
    title: Folding unit dimensions breaks a convolution whose input is larger than its window reaches
    versions: ["iree-3.14"]
    reproducer: models/known/unit-dims-window.mlir
    signatures:
      - {step: pass iree-dispatch-creation-fold-unit-extent-dims, verdicts: [invalid-ir], symptom: "wrong shape", traits: []}

  - id: model-pad-convs-negative
    title: Padding a convolution pads by a negative amount if its input is larger than its window reaches
    versions: ["iree-3.14"]
    reproducer: models/known/pad-convs-negative.mlir
    signatures:
      - {step: pass iree-codegen-gpu-pad-convs, verdicts: [invalid-ir], symptom: "padding must be non-negative, got -", traits: []}

  - id: model-vulkan-wrong-axis
    title: For Vulkan, a reduction is divided along an axis on which the workgroup has one thread, so all do all of it
    versions: ["iree-3.14"]
    reproducer: models/known/vulkan-wrong-axis.mlir
    signatures:
      - {step: pass iree-spirv-tile-and-distribute, verdicts: [race], traits: [reduction]}

  - id: model-vulkan-bf16-constant
    title: The conversion to SPIR-V builds an invalid bitcast for bf16 weights
    versions: ["iree-3.14"]
    reproducer: models/known/vulkan-bf16-constant.mlir
    signatures:
      - {step: pass iree-convert-to-spirv, verdicts: [invalid-ir], symptom: "mismatch in result type bitwidth and operand type bitwidth", traits: []}

  - id: model-pad-without-offset
    title: A tensor.pad that is folded into a map_store does not move its source past the low padding
    versions: ["iree-3.14"]
    reproducer: models/known/pad-without-offset.mlir
    signatures:
      - {step: pass iree-codegen-gpu-combine-layout-transformation, verdicts: [mismatch, undefined, race], traits: [pad]}

  - id: model-bias-in-accumulator
    title: Canonicalization moves a bias into the accumulator of a vector.contract, which changes the rounding
    versions: ["iree-3.14"]
    reproducer: models/known/bias-in-accumulator.mlir
    signatures:
      - {step: canonicalize, verdicts: [mismatch], traits: [matmul, tuned]}
      - {step: canonicalize, verdicts: [mismatch], traits: [vector.contract]}

  - id: model-bf16-round-trip
    title: A conversion to bf16 and back is dropped, and so does not round
    versions: ["iree-3.14"]
    reproducer: models/known/bf16-round-trip.mlir
    signatures:
      - {step: pass iree-convert-bf16-arith-to-f32, verdicts: [mismatch], traits: [narrowing]}

  - id: iree-multi-use-partial
    title: A producer with a second use is fused into a consumer that reads only a part of it
    versions: ["iree-3.14"]
    reproducer: iree/multi-use-partial.mlir
    signatures:
      - {step: pass iree-dispatch-creation-fuse-multi-use-elementwise-producer, verdicts: [mismatch, undefined, race], traits: [compound-map]}
      - {step: pass iree-dispatch-creation-fuse-multi-use-elementwise-producer, verdicts: [mismatch, undefined, race], traits: [convolution]}

  - id: into-outs-init-as-input
    title: Fusion through shared_outs also replaces an input that is the same tensor as the init
    versions: ["22.1.8"]
    reproducer: known/into-outs-init-as-input.mlir
    signatures:
      - {step: fuse-into-containing, verdicts: [mismatch, undefined, race], traits: [as-init, init-as-input]}

  - id: into-terminator
    title: fuse_into_containing_op clones the source of a parallel insert into scf.forall.in_parallel
    versions: ["22.1.8"]
    reproducer: known/into-terminator.mlir
    signatures:
      - {step: fuse-into-containing, verdicts: [invalid-ir], symptom: "expected only ParallelCombiningOpInterface ops", traits: [inserted-whole]}

  - id: vectorize-unit-index
    title: Vectorizing a linalg.index of a unit dimension writes a vector of the wrong rank
    versions: ["22.1.8"]
    reproducer: known/vectorize-unit-index.mlir
    signatures:
      - {step: structured.vectorize_children_and_apply_patterns, verdicts: [invalid-ir], symptom: "wrong rank", traits: [reads-init]}

  - id: vectorize-pad-dynamic-source
    title: Vectorizing a pad of a dynamic source writes out of bounds
    versions: ["22.1.8"]
    reproducer: known/vectorize-pad-dynamic-source.mlir
    signatures:
      - {step: structured.vectorize_children_and_apply_patterns, verdicts: [mismatch, undefined, race], traits: [pad, tensor.pad]}

  - id: vectorize-rank-reducing-insert
    title: Vectorizing a rank-reducing tensor.insert_slice writes along the wrong dimension
    versions: ["22.1.8"]
    reproducer: known/vectorize-rank-reducing-insert.mlir
    signatures:
      - {step: structured.vectorize_children_and_apply_patterns, verdicts: [mismatch, undefined, race], traits: [rank-reducing, tensor.insert_slice]}

  - id: fold-expand-transfer
    title: Folding a memref.expand_shape into a vector transfer reads along the wrong dimension
    versions: ["22.1.8"]
    reproducer: known/fold-expand-transfer.mlir
    signatures:
      - {step: apply_patterns, verdicts: [mismatch, undefined, race], traits: [memref.expand_shape, vector.transfer_read]}

  - id: fold-transpose-unpack-hang
    title: Folding a transposing generic into a dynamic linalg.unpack never ends
    versions: ["22.1.8"]
    reproducer: known/fold-transpose-unpack-hang.mlir
    signatures:
      - {step: apply_patterns.tensor.fold_into_pack_and_unpack, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [linalg.generic]}

  - id: expand-metadata-dynamic
    title: expand-strided-metadata crashes on an expand_shape with two dynamic sizes in a group
    versions: ["22.1.8"]
    reproducer: known/expand-metadata-dynamic.mlir
    signatures:
      - {step: pass expand-strided-metadata, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [memref.expand_shape]}

  - id: consumer-foreign-insert
    title: Consumer fusion assumes that an scf.for inserts into the tensor that it carries
    versions: ["22.1.8"]
    reproducer: known/consumer-foreign-insert.mlir
    signatures:
      - {step: fuse-consumer, verdicts: [mismatch, undefined, race], traits: [foreign-insert]}

  - id: specialize-broadcast-cast
    title: Specializing a generic to linalg.broadcast mixes a static size with a dynamic one
    versions: ["22.1.8"]
    reproducer: known/specialize-broadcast-cast.mlir
    signatures:
      - {step: pass linalg-specialize-generic-ops, verdicts: [invalid-ir], symptom: "input dim should match init dim . input: , init: -", traits: [cast-operand, linalg.generic]}
      - {step: pass linalg-specialize-generic-ops, verdicts: [invalid-ir], symptom: "input dim should match init dim . input: -, init:", traits: [cast-operand, linalg.generic]}

  - id: bufferize-nested-init
    title: One-Shot Bufferize updates in place a tensor that the body of a linalg op captures
    versions: ["22.1.8"]
    reproducer: known/bufferize-nested-init.mlir
    signatures:
      - {step: pass one-shot-bufferize, verdicts: [mismatch, undefined, race], traits: [linalg.generic, linalg.reduce, tensor.extract]}

  - id: iree-transpose-two-results
    title: Propagating a transpose into a generic drops its second result
    versions: ["iree-3.14"]
    reproducer: iree/transpose-two-results.mlir
    signatures:
      - {step: pass iree-global-opt-propagate-linalg-transpose, verdicts: [invalid-ir], symptom: "expected number of yield values to match the number of inits / outs operands of the enclosing LinalgOp", traits: [multi-result]}

  - id: iree-large-tensors-refused
    title: Tiling large tensors leaves an empty loop behind where an op refuses to be tiled
    versions: ["iree-3.14"]
    reproducer: iree/large-tensors-refused.mlir
    signatures:
      - {step: pass iree-codegen-tile-large-tensors, verdicts: [invalid-ir], symptom: "expects a non-empty block", traits: [compound-map]}

  - id: iree-bubble-expand-cast
    title: Bubbling up an expand_shape never ends if an operand is cast to a dynamic size
    versions: ["iree-3.14"]
    reproducer: iree/bubble-expand-cast.mlir
    signatures:
      - {step: pass iree-dispatch-creation-bubble-up-expand-shapes, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [cast-operand, tensor.expand_shape]}

  - id: affine-fusion-private-buffer
    title: Affine fusion gives a consumer a private buffer of one element although it reads others too
    versions: ["22.1.8"]
    reproducer: known/affine-fusion-private-buffer.mlir
    signatures:
      - {step: pass affine-loop-fusion, verdicts: [undefined], traits: [affine.for]}

  - id: iree-tile-collapse-of-cast
    title: Tiling to workgroups builds a broken delinearization for a collapse_shape of a cast
    versions: ["iree-3.14"]
    reproducer: iree/tile-collapse-of-cast.mlir
    signatures:
      - {step: pass iree-codegen-tile-and-distribute-to-workgroups-using-forall-op, verdicts: [invalid-ir], symptom: "mismatch between dynamic and static basis -- this can only happen due to an incorrect fold/rewrite", traits: [tensor.cast, tensor.collapse_shape]}

  - id: iree-math-nan-to-integer
    title: The polynomials for exp, sin and cos convert a NaN or an infinity to an integer, which is poison
    versions: ["iree-3.10", "iree-3.14"]
    reproducer: iree/math-nan-to-integer.mlir
    signatures:
      - {step: pass iree-codegen-math-transform, verdicts: [mismatch, undefined, race], symptom: "only with NaN, an infinity or -0", traits: [math.exp]}
      - {step: pass iree-codegen-math-transform, verdicts: [mismatch, undefined, race], symptom: "only with NaN, an infinity or -0", traits: [math.sin]}
      - {step: pass iree-codegen-math-transform, verdicts: [mismatch, undefined, race], symptom: "only with NaN, an infinity or -0", traits: [math.cos]}
      - {step: pass iree-codegen-math-transform, verdicts: [undefined], traits: [math.sin]}
      - {step: pass iree-codegen-math-transform, verdicts: [undefined], traits: [math.cos]}
      - {step: pass iree-codegen-math-transform, verdicts: [undefined], symptom: "*", traits: [math.tan]}

  - id: iree-math-expansions
    title: The expansions of the hyperbolic functions cancel near 0, and overflow early
    versions: ["iree-3.14"]
    reproducer: iree/math-expansions.mlir
    signatures:
      - {step: pass iree-codegen-math-transform, verdicts: [mismatch, undefined, race], symptom: "*", traits: [math.sinh]}
      - {step: pass iree-codegen-math-transform, verdicts: [mismatch, undefined, race], symptom: "*", traits: [math.cosh]}
      - {step: pass iree-codegen-math-transform, verdicts: [mismatch, undefined, race], symptom: "*", traits: [math.asinh]}
      - {step: pass iree-codegen-math-transform, verdicts: [mismatch, undefined, race], symptom: "*", traits: [math.acosh]}
      - {step: pass iree-codegen-math-transform, verdicts: [mismatch, undefined, race], symptom: "*", traits: [math.atanh]}

  - id: iree-math-power
    title: The expansion of powf takes the logarithm of its base, and so fails unless that is positive and finite
    versions: ["iree-3.14"]
    reproducer: iree/math-power.mlir
    signatures:
      - {step: pass iree-codegen-math-transform, verdicts: [mismatch, undefined, race], symptom: "*", traits: [math.powf]}

  - id: spirv-maximum-of-zeros
    title: The conversion to SPIR-V lets maximumf and minimumf give either of two zeros
    versions: ["22.1.8"]
    reproducer: gpu/spirv-maximum-of-zeros.mlir
    signatures:
      - {step: pass convert-gpu-to-spirv, verdicts: [mismatch], traits: [arith.maximumf]}
      - {step: pass convert-gpu-to-spirv, verdicts: [mismatch], traits: [arith.minimumf]}

  - id: spirv-loop-without-iterations
    title: The conversion to SPIR-V leaves the results of an scf.for without iterations undefined
    versions: ["22.1.8"]
    reproducer: gpu/spirv-loop-without-iterations.mlir
    signatures:
      - {step: pass convert-gpu-to-spirv, verdicts: [mismatch, undefined], traits: [scf.for]}

  - id: expand-clampf
    title: The expansion of math.clampf swaps its bounds
    versions: ["22.1.8"]
    upstream: https://github.com/llvm/llvm-project/pull/175012
    reproducer: known/expand-clampf.mlir
    signatures:
      - {step: pass math-expand-ops, verdicts: [mismatch, undefined, race], traits: [math.clampf]}

  - id: expand-round
    title: The expansion of math.round is wrong for the largest number below a half
    versions: ["22.1.8"]
    reproducer: known/expand-round.mlir
    signatures:
      - {step: pass math-expand-ops, verdicts: [mismatch, undefined, race], traits: [math.round]}

  - id: canon-affine-bound-mod
    title: Canonicalization misfolds the bound of an affine.for that has a mod
    versions: ["22.1.8"]
    reproducer: known/canon-affine-bound-mod.mlir
    signatures:
      - {step: canonicalize, verdicts: [mismatch, undefined, race], traits: [affine.for, dynamic-bound]}

  - id: canon-masked-reduction
    title: Canonicalization drops the mask of a reduction of one element without an accumulator
    versions: ["22.1.8"]
    reproducer: known/canon-masked-reduction.mlir
    signatures:
      - {step: canonicalize, verdicts: [mismatch, undefined, race], traits: [vector.mask, vector.reduction]}

  - id: affine-unroll-jam-passed-on
    title: Unroll-and-jam returns the first iteration's value from a loop that carries no reduction
    versions: ["22.1.8"]
    reproducer: known/affine-unroll-jam-passed-on.mlir
    signatures:
      - {step: pass affine-loop-unroll-jam, verdicts: [mismatch], traits: [affine.for]}

  - id: affine-fusion-sibling-results
    title: Affine fusion erases a sibling loop whose results are still used
    versions: ["22.1.8"]
    upstream: https://github.com/llvm/llvm-project/issues/212046
    reproducer: known/affine-fusion-sibling-results.mlir
    signatures:
      - {step: pass affine-loop-fusion, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [affine.for, transposed-read]}

  - id: vectorize-masked-division
    title: Masked vectorization divides by the lanes that are masked off
    versions: ["22.1.8"]
    upstream: https://github.com/iree-org/iree/issues/18085
    reproducer: known/vectorize-masked-division.mlir
    signatures:
      - {step: structured.vectorize, verdicts: [undefined], traits: [linalg.map]}

  - id: split-multiway-short
    title: A multiway split crashes on a loop that is shorter than the target size
    versions: ["22.1.8"]
    reproducer: known/split-multiway-short.mlir
    signatures:
      - {step: structured.split, verdicts: [crash], symptom: "mlir::linalg::computeTileSizes", traits: [linalg.add]}
      - {step: structured.split, verdicts: [crash], symptom: "mlir::linalg::computeTileSizes", traits: [matmul]}

  - id: lower-pack-dynamic-init
    title: lower_pack mistypes the pad of a static source if the init is dynamic
    versions: ["22.1.8"]
    reproducer: known/lower-pack-dynamic-init.mlir
    signatures:
      - {step: structured.lower_pack, verdicts: [invalid-ir], symptom: "specified type does not match the inferred type", traits: [linalg.pack, pack]}

  - id: fold-empty-encoding
    title: Folding a concat of empty tensors loses their encoding
    versions: ["22.1.8"]
    reproducer: known/fold-empty-encoding.mlir
    signatures:
      - {step: apply_patterns.tensor.fold_tensor_empty, verdicts: [invalid-ir], symptom: "wrong type", traits: [tensor.concat]}

  - id: expand-cosh
    title: The expansion of math.cosh overflows early
    versions: ["22.1.8"]
    reproducer: known/expand-cosh.mlir
    signatures:
      - {step: pass math-expand-ops, verdicts: [mismatch, undefined, race], traits: [math.cosh]}

  - id: expand-sinh
    title: The expansion of math.sinh cancels near 0, and overflows early
    versions: ["22.1.8"]
    reproducer: known/expand-sinh.mlir
    signatures:
      - {step: pass math-expand-ops, verdicts: [mismatch, undefined, race], traits: [math.sinh]}

  - id: iree-combine-unused-reader
    title: Combining barrier regions uses freed IR if two read a third, and one of them is unused
    versions: ["iree-3.14"]
    reproducer: iree/combine-unused-reader.mlir
    signatures:
      - {step: iree-combine-barriers, verdicts: [crash, hang, invalid-ir], symptom: "memory error", traits: [barrier-region]}

  - id: iree-distribute-zero-trip
    title: Distributing a loop without iterations delinearizes by 0
    versions: ["iree-3.14"]
    reproducer: iree/distribute-zero-trip.mlir
    signatures:
      - {step: iree-distribute, verdicts: [invalid-ir], symptom: "no basis element may be statically non-positive", traits: [zero-trip]}

  - id: iree-igemm-hwfc
    title: im2col groups the window and the channels of an HWFC filter wrongly
    versions: ["iree-3.14"]
    reproducer: iree/igemm-hwfc.mlir
    signatures:
      - {step: pass iree-codegen-convolution-to-igemm, verdicts: [mismatch, undefined, race], traits: [compound-map]}

  - id: iree-igemm-any-body
    title: An op with the maps of a convolution becomes a matrix product, whatever its body
    versions: ["iree-3.14"]
    reproducer: iree/igemm-any-body.mlir
    signatures:
      - {step: pass iree-codegen-convolution-to-igemm, verdicts: [mismatch, undefined, race], traits: [compound-map]}

  - id: iree-gather-fusion-maps
    title: Fusing a producer into a tensor.extract ignores a constant index in its map
    versions: ["iree-3.14"]
    reproducer: iree/gather-fusion-maps.mlir
    signatures:
      - {step: pass iree-dispatch-creation-elementwise-op-fusion, verdicts: [mismatch, undefined, race], traits: [compound-map, tensor.extract]}

  - id: iree-winograd-drops-init
    title: The Winograd form of a convolution drops its init
    versions: ["iree-3.14"]
    reproducer: iree/winograd-drops-init.mlir
    signatures:
      - {step: pass iree-linalg-ext-convert-conv2d-to-winograd, verdicts: [mismatch, undefined, race], traits: [compound-map]}

  - id: iree-memref-copy-cast
    title: Vectorizing a copy between buffers of two element types drops the conversion
    versions: ["iree-3.14"]
    reproducer: iree/memref-copy-cast.mlir
    signatures:
      - {step: pass iree-codegen-vectorize-memref-copy, verdicts: [mismatch, undefined, race], traits: [unsigned]}

  - id: iree-buffer-mask-bound
    title: Simplifying a mask truncates its bound to one bit
    versions: ["iree-3.14"]
    reproducer: iree/buffer-mask-bound.mlir
    signatures:
      - {step: pass iree-rocdl-buffer-instructions-optimization, verdicts: [mismatch, undefined, race], traits: [mask-operand, vector.create_mask, vector.transfer_read]}

  - id: iree-write-strided-slice
    title: Folding a slice into a transfer_write ignores its stride
    versions: ["iree-3.14"]
    reproducer: iree/write-strided-slice.mlir
    signatures:
      - {step: pass iree-codegen-optimize-tensor-insert-extract-slices, verdicts: [mismatch, undefined, race], traits: [strided-slice, tensor.extract_slice, vector.transfer_write]}

  - id: iree-hoist-two-masks
    title: A read and a write with different masks are hoisted out of a loop as a pair
    versions: ["iree-3.14"]
    reproducer: iree/hoist-two-masks.mlir
    signatures:
      - {step: pass iree-codegen-optimize-tensor-insert-extract-slices, verdicts: [mismatch, undefined, race], traits: [mask-operand, scf.for, vector.create_mask, vector.transfer_read, vector.transfer_write]}

  - id: iree-forall-to-for-order
    title: Turning a forall into a for orders its results by its inserts
    versions: ["iree-3.14"]
    reproducer: iree/forall-to-for-order.mlir
    signatures:
      - {step: pass iree-codegen-forall-to-for, verdicts: [mismatch, undefined, race], traits: [multi-result, reordered-inserts, scf.forall]}

  - id: iree-lower-conv-index
    title: Dropping a unit dimension of a convolution leaves linalg.index pointing at the old loops
    versions: ["iree-3.14"]
    reproducer: iree/lower-conv-index.mlir
    signatures:
      - {step: pass iree-codegen-decompose-convolution-to-lower-dim-ops, verdicts: [mismatch, undefined, race], traits: [compound-map, index]}

  - id: iree-fission-negative-range
    title: Splitting a copy loop allocates a buffer of negative size if the range is negative
    versions: ["iree-3.14"]
    reproducer: iree/fission-negative-range.mlir
    signatures:
      - {step: pass iree-codegen-fission-transfer-ops-in-control-flow, verdicts: [undefined], traits: [dynamic-bound, scf.for, vector.transfer_read, vector.transfer_write, zero-trip]}

  - id: iree-reuse-unused-alloc
    title: Reusing shared memory crashes on a buffer that nothing uses
    versions: ["iree-3.14"]
    reproducer: iree/reuse-unused-alloc.mlir
    signatures:
      - {step: pass iree-codegen-gpu-reuse-shared-memory-allocs, verdicts: [crash], symptom: "mlir::DominanceInfo::properlyDominates", traits: [memref.alloc]}

  - id: iree-lower-conv-dynamic
    title: Dropping a unit dimension of a convolution mistypes the slice of a dynamic image
    versions: ["iree-3.14"]
    reproducer: iree/lower-conv-dynamic.mlir
    signatures:
      - {step: pass iree-codegen-decompose-convolution-to-lower-dim-ops, verdicts: [invalid-ir], symptom: "wrong shape", traits: [compound-map]}

  - id: iree-decompose-pack-dynamic
    title: Decomposing a pack of one tile mistypes a dynamic source
    versions: ["iree-3.14"]
    reproducer: iree/decompose-pack-dynamic.mlir
    signatures:
      - {step: pass iree-codegen-decompose-pack-unpack-ops, verdicts: [invalid-ir], symptom: "wrong shape", traits: [linalg.pack, pack]}

  - id: iree-two-transposes-cast
    title: Two transposes that cancel under a cast are folded to a source of another type
    versions: ["iree-3.14"]
    reproducer: iree/two-transposes-cast.mlir
    signatures:
      - {step: pass iree-codegen-decompose-pack-unpack-ops, verdicts: [invalid-ir], symptom: "wrong type", traits: [tensor.cast]}

  - id: iree-vectorize-rank0-extract
    title: Vectorizing a tensor.extract in an op without loops mixes vector ranks
    versions: ["iree-3.14"]
    reproducer: iree/vectorize-rank0-extract.mlir
    signatures:
      - {step: pass iree-codegen-generic-vectorization, verdicts: [invalid-ir], symptom: "requires the same type for all operands and results", traits: [tensor.extract]}

  - id: iree-contract-mixed-casts
    title: Folding extensions into a vector.contract ignores that their sources differ in type
    versions: ["iree-3.14"]
    upstream: https://github.com/llvm/llvm-project/pull/221298
    reproducer: iree/contract-mixed-casts.mlir
    signatures:
      - {step: pass iree-codegen-generic-vectorization, verdicts: [invalid-ir], symptom: "failed to verify that lhs and rhs have same element type", traits: [matmul]}

  - id: iree-pcf-captured-producer
    title: A consumer whose body extracts from a pcf.loop is fused into that loop
    versions: ["iree-3.14"]
    reproducer: iree/pcf-captured-producer.mlir
    signatures:
      - {step: pass iree-pcf-fuse-consumers, verdicts: [invalid-ir], symptom: "use before definition", traits: [pcf.loop, pcf.write_slice, tensor.extract]}

  - id: iree-sink-slice-dynamic
    title: Moving a slice of a dynamic tensor below its user builds a tensor.empty without sizes
    versions: ["iree-3.14"]
    reproducer: iree/sink-slice-dynamic.mlir
    signatures:
      - {step: pass iree-codegen-gpu-pack-to-intrinsics, verdicts: [invalid-ir], symptom: "incorrect number of dynamic sizes, has , expected", traits: [tensor.extract_slice]}

  - id: iree-winograd-mixed-types
    title: The Winograd form of a convolution mistypes an image that is narrower than the filter
    versions: ["iree-3.14"]
    reproducer: iree/winograd-mixed-types.mlir
    signatures:
      - {step: pass iree-linalg-ext-convert-conv2d-to-winograd, verdicts: [invalid-ir], symptom: "expected input/output element types to be identical", traits: [compound-map]}

  - id: iree-expand-through-concat
    title: Moving an expand_shape above a concat loses a static size
    versions: ["iree-3.14"]
    reproducer: iree/expand-through-concat.mlir
    signatures:
      - {step: pass iree-dispatch-creation-bubble-up-expand-shapes, verdicts: [invalid-ir], symptom: "wrong type", traits: [tensor.concat, tensor.expand_shape]}

  - id: iree-sink-reshape-dynamic
    title: Sinking an expand_shape below an op with a dynamic init gives it too few sizes
    versions: ["iree-3.14"]
    reproducer: iree/sink-reshape-dynamic.mlir
    signatures:
      - {step: pass iree-dispatch-creation-sink-reshapes, verdicts: [invalid-ir], symptom: "incorrect number of dynamic sizes, has , expected", traits: [tensor.expand_shape]}

  - id: iree-bufferize-concat-space
    title: Bufferizing a concat in private memory takes a subview without its memory space
    versions: ["iree-3.14"]
    reproducer: iree/bufferize-concat-space.mlir
    signatures:
      - {step: pass iree-codegen-llvmgpu-bufferization-pipeline, verdicts: [invalid-ir], symptom: "different memory spaces specified for base memref type and subview memref type", traits: [iree_codegen.store_to_buffer, tensor.concat]}

  - id: iree-coalesce-outer-loop
    title: Tiling a reduction coalesces its loop with an scf.for around it that does more
    versions: ["iree-3.14"]
    reproducer: iree/coalesce-outer-loop.mlir
    signatures:
      - {step: pass iree-codegen-gpu-apply-tiling-level, verdicts: [mismatch], traits: [scf.for]}

  - id: iree-tile-reduction-dynamic-init
    title: Tiling a reduction builds a linalg.reduce that does not fit a dynamic init
    versions: ["iree-3.14"]
    reproducer: iree/tile-reduction-dynamic-init.mlir
    signatures:
      - {step: pass iree-codegen-gpu-tile-reduction, verdicts: [invalid-ir], symptom: "wrong shape", traits: [linalg.generic]}
      - {step: pass iree-dispatch-creation-form-split-reduction-dispatches, verdicts: [invalid-ir], symptom: "wrong shape", traits: [linalg.generic]}

  - id: erase-input-of-named-op
    title: eliminate_empty_tensors edits the hidden body of a named op, whose input then counts as unused
    versions: ["22.1.8"]
    reproducer: known/erase-input-of-named-op.mlir
    signatures:
      - {step: structured.eliminate_empty_tensors, verdicts: [mismatch, undefined, race], traits: [linalg.broadcast, linalg.negf]}

  - id: llvm-affine-sibling-bound
    title: Maximal affine fusion gives a sibling loop with a symbolic bound the iterations of the other
    versions: ["iree-3.14"]
    reproducer: iree/llvm-affine-sibling-bound.mlir
    signatures:
      - {step: pass affine-loop-fusion, verdicts: [mismatch, undefined, race], traits: [affine.for, dynamic-bound, zero-trip]}

  - id: expand-metadata-unit-dim
    title: A rank-reducing subview with dynamic strides drops the wrong unit dimension
    versions: ["22.1.8"]
    upstream: https://github.com/llvm/llvm-project/pull/184334
    reproducer: known/expand-metadata-unit-dim.mlir
    signatures:
      - {step: pass expand-strided-metadata, verdicts: [invalid-ir], symptom: "expected result type with size = instead of in dim =", traits: [memref.subview]}
      - {step: pass expand-strided-metadata, verdicts: [invalid-ir], symptom: "expected result type with size = dynamic instead of in dim =", traits: [memref.subview]}

  - id: iree-flatten-row-overrun
    title: Flattening a buffer lets a transfer run past the end of its row into the next
    versions: ["iree-3.14"]
    reproducer: iree/flatten-row-overrun.mlir
    signatures:
      - {step: pass iree-codegen-decompose-memrefs, verdicts: [mismatch], traits: [vector.transfer_read]}
      - {step: pass iree-codegen-decompose-memrefs, verdicts: [mismatch], traits: [vector.transfer_write]}

  - id: iree-batch-dim-index
    title: Giving a convolution a batch dimension leaves linalg.index pointing at the old loops
    versions: ["iree-3.14"]
    reproducer: iree/batch-dim-index.mlir
    signatures:
      - {step: pass iree-codegen-insert-batch-dim-for-batchless-conv, verdicts: [mismatch, undefined, race], traits: [compound-map, index]}

  - id: iree-decompose-reads-init
    title: The second half of a decomposed generic reads another value in place of its init
    versions: ["iree-3.14"]
    reproducer: iree/decompose-reads-init.mlir
    signatures:
      - {step: pass iree-codegen-decompose-linalg-generic, verdicts: [mismatch, undefined, race], traits: [reads-init]}

  - id: iree-for-carried-lane
    title: Carrying one element in place of a vector returns the wrong one from a loop without iterations
    versions: ["iree-3.14"]
    reproducer: iree/for-carried-lane.mlir
    signatures:
      - {step: pass iree-codegen-canonicalize-scf-for, verdicts: [mismatch, undefined, race], traits: [scf.for, vector.broadcast, vector.extract, zero-trip]}

  - id: iree-for-carried-casts
    title: Folding shape casts into an scf.for breaks its yield if one carried vector feeds another
    versions: ["iree-3.14"]
    reproducer: iree/for-carried-casts.mlir
    signatures:
      - {step: pass iree-codegen-canonicalize-scf-for, verdicts: [invalid-ir], symptom: "-th region iter_arg and -th yielded value have different type: !=", traits: [multi-result, scf.for, vector.shape_cast]}

  - id: iree-unroll-negative-range
    title: Unrolling an annotated loop hangs if its range is negative
    versions: ["iree-3.14"]
    reproducer: iree/unroll-negative-range.mlir
    signatures:
      - {step: pass iree-codegen-unroll-annotated-loops, verdicts: [crash, hang], symptom: "memory error", traits: [scf.for, zero-trip]}

  - id: iree-linearize-times-zero
    title: Folding a product into an affine.linearize_index divides by a factor of 0
    versions: ["iree-3.14"]
    reproducer: iree/linearize-times-zero.mlir
    signatures:
      - {step: "*", verdicts: [crash], symptom: "mlir::iree_compiler::FoldDivisibleConstantMulsIntoLinearize::matchAndRewrite", traits: [affine.linearize_index]}
      - {step: pass iree-codegen-propagate-constant-offsets, verdicts: [undefined], traits: [affine.linearize_index]}

  - id: iree-pad-to-insert-constant-size
    title: Turning a pad into an insert_slice crashes if a dynamic size of its result is a constant
    versions: ["iree-3.14"]
    reproducer: iree/pad-to-insert-constant-size.mlir
    signatures:
      - {step: pass iree-dispatch-creation-tensor-pad-to-tensor-insert-slice, verdicts: [crash], symptom: "memory error", traits: [pad, tensor.pad]}

  - id: iree-pack-unused-alloc
    title: Packing shared memory crashes on a buffer that nothing uses
    versions: ["iree-3.14"]
    reproducer: iree/pack-unused-alloc.mlir
    signatures:
      - {step: "*", verdicts: [crash], symptom: "mlir::iree_compiler::sinkOpsInCFG", traits: [memref.alloc]}

  - id: iree-consumer-candidates-slice
    title: Tiling to workgroups crashes on an op that reads a rank-reducing slice of a broadcast
    versions: ["iree-3.14"]
    reproducer: iree/consumer-candidates-slice.mlir
    signatures:
      - {step: "*", verdicts: [crash], symptom: "mlir::iree_compiler::collectConsumerFusionCandidates", traits: [tensor.extract_slice]}

  - id: iree-encoding-two-results
    title: Materializing encodings crashes on a generic whose two results have different maps
    versions: ["iree-3.14"]
    reproducer: iree/encoding-two-results.mlir
    signatures:
      - {step: "*", verdicts: [crash], symptom: "mlir::iree_compiler::IREE::lowerGenericOpWithResolvedLayouts", traits: [multi-result]}

  - id: iree-config-one-row
    title: Choosing a GPU configuration crashes on a matvec of one row
    versions: ["iree-3.14"]
    reproducer: iree/config-one-row.mlir
    signatures:
      - {step: "*", verdicts: [crash], symptom: "mlir::iree_compiler::IREE::GPU::populateConfigInfo", traits: [matmul]}

  - id: iree-vectorize-dynamic-gather
    title: Vectorizing a gather of a dynamic size builds a vector of negative length
    versions: ["iree-3.14"]
    reproducer: iree/vectorize-dynamic-gather.mlir
    signatures:
      - {step: pass iree-codegen-generic-vectorization, verdicts: [invalid-ir], symptom: "expected non-function type", traits: [iree_linalg_ext.gather]}

  - id: iree-canon-scalable-broadcast
    title: Canonicalization turns a broadcast along a scalable dimension of size 1 into a shape_cast
    versions: ["iree-3.14"]
    reproducer: iree/canon-scalable-broadcast.mlir
    signatures:
      - {step: canonicalize, verdicts: [invalid-ir], symptom: "has different number of scalable dims at source and result", traits: [vector.broadcast]}

  - id: iree-resource-cast-of-fill
    title: Moving a buffer_resource_cast above a fill casts the scalar
    versions: ["iree-3.14"]
    reproducer: iree/resource-cast-of-fill.mlir
    signatures:
      - {step: pass iree-codegen-gpu-bubble-resource-casts, verdicts: [invalid-ir], symptom: "operand must be ranked tensor of any non-token type values, but got", traits: [iree_gpu.buffer_resource_cast]}

  - id: iree-im2col-dynamic-init
    title: im2col builds a tensor.empty without sizes if the init is dynamic
    versions: ["iree-3.14"]
    reproducer: iree/im2col-dynamic-init.mlir
    signatures:
      - {step: pass iree-linalg-ext-convert-conv-to-im2col-op, verdicts: [invalid-ir], symptom: "incorrect number of dynamic sizes, has , expected", traits: [compound-map]}

  - id: iree-mask-negative-zero
    title: Masked-off lanes of a sum become +0, which turns a result of -0 into +0
    versions: ["iree-3.14"]
    reproducer: iree/mask-negative-zero.mlir
    signatures:
      - {step: pass iree-codegen-materialize-vector-masking, verdicts: [mismatch], symptom: "only with NaN, an infinity or -0", traits: [vector.mask, vector.reduction]}

  - id: canon-identity-transpose
    title: A transpose that changes nothing is folded to a source of another type under a cast
    versions: ["22.1.8"]
    reproducer: known/canon-identity-transpose.mlir
    signatures:
      - {step: canonicalize, verdicts: [invalid-ir], symptom: "wrong type", traits: [tensor.cast]}

  - id: affine-fusion-maximal-sibling
    title: Maximal affine fusion drops iterations of a sibling loop that reads through a floordiv
    versions: ["22.1.8"]
    reproducer: known/affine-fusion-maximal-sibling.mlir
    signatures:
      - {step: pass affine-loop-fusion, verdicts: [mismatch, undefined, race], traits: [affine.for, divided-read]}

  - id: iree-constraints-one-sided-sum
    title: Inserting constraints crashes on a product of which only one operand has the reduced dimension
    versions: ["iree-3.14"]
    reproducer: iree/constraints-one-sided-sum.mlir
    signatures:
      - {step: pass iree-codegen-insert-smt-constraints, verdicts: [crash], symptom: "mlir::iree_compiler::assertDivisible", traits: [linalg.generic]}
