// The families that put a graph of tensor ops through passes around fusion:
// `elementwise`, `vectorize` and `bufferize`.

#include "generators/Families.h"
#include "generators/Graph.h"

using namespace forall;
using namespace forall::gen;

SmallVector<Value, 2> gen::generateElementwise(Builder &b, Script &script) {
  static constexpr StringRef kPasses[] = {"linalg-fuse-elementwise-ops",
                                          "linalg-fuse-elementwise-ops",
                                          "linalg-fuse-elementwise-ops",
                                          "linalg-fold-unit-extent-dims",
                                          "linalg-specialize-generic-ops",
                                          "linalg-inline-scalar-operands",
                                          "canonicalize"};
  static constexpr StringRef kPatterns[] = {
      "linalg.erase_unnecessary_inputs",
      "linalg.fold_unit_extent_dims_via_slices",
      "linalg.fold_add_into_dest",
      "tensor.fold_into_pack_and_unpack",
      "tensor.fold_tensor_subset_ops",
      "tensor.merge_consecutive_insert_extract_slice",
      "tensor.reassociative_reshape_folding",
      "tensor.bubble_up_extract_slice"};
  Graph graph(b, /*isWide=*/true);
  Value result = graph.addChain(graph.start(), 3, 5);
  if (b.feature("generalize", 90))
    script.applyPass("linalg-generalize-named-ops");
  if (b.feature("patterns", 20))
    script.applyPatterns(b.choices.pick(kPatterns));
  script.applyPass(b.choices.pick(kPasses));
  return graph.finish(result);
}

/// Goes some of the way from vectors of any rank to what LLVM has.
static void lowerVectors(Builder &b, Script &script) {
  static constexpr StringRef kPatterns[] = {
      "vector.lower_masked_transfers",
      "vector.transfer_permutation_patterns",
      "vector.reduction_to_contract",
      "vector.cast_away_vector_leading_one_dim",
      "vector.drop_unit_dims_with_shape_cast",
      "tensor.fold_tensor_subset_ops_into_vector_transfers",
      "vector.lower_contraction",
      "vector.lower_multi_reduction",
      "vector.lower_transpose",
      "vector.lower_shape_cast",
      "canonicalization"};
  for (StringRef name : kPatterns)
    if (b.choices.chance(name.ends_with("masked_transfers") ? 60 : 15))
      script.applyPatterns(name);
}

SmallVector<Value, 2> gen::generateVectorize(Builder &b, Script &script) {
  Graph graph(b, /*isWide=*/true);
  graph.keepMapsTileable();
  const Node &root =
      graph.addOp(graph.addChain(graph.start(1), 0, 2), Want::Tileable);
  if (root.loops.empty() || !b.feature("masked", 65)) {
    script.apply("structured.vectorize_children_and_apply_patterns " +
                     script.function() +
                     (b.feature("vectorize-gathers", 50)
                          ? " {vectorize_nd_extract, vectorize_padding}"
                          : ""),
                 1, 1);
    lowerVectors(b, script);
    return graph.finish(root.results);
  }
  unsigned numTiled = 0;
  SmallVector<int64_t> sizes =
      graph.chooseTiles(root, /*inParallel=*/false, numTiled);
  Handles tiled =
      script.apply("structured.tile_using_for " + script.matchTag(root.tag) +
                       " tile_sizes [" + joined(sizes) + "]",
                   1, 1 + numTiled);
  // A vector has to hold the whole tile.
  for (auto [size, loop] : llvm::zip_equal(sizes, root.loops))
    size = (size ? size : loop.extent) + b.feature("wider-vector", 20);
  script.applyInPlace("structured.vectorize " + tiled[0] + " vector_sizes [" +
                      joined(sizes) + "]");
  if (b.feature("peel", 30))
    script.applyPass("scf-for-loop-peeling");
  lowerVectors(b, script);
  if (b.feature("hoist-subsets", 25))
    script.applyPass("loop-invariant-subset-hoisting");
  return graph.finish(root.results);
}

SmallVector<Value, 2> gen::generateBufferize(Builder &b, Script &script) {
  Graph graph(b, /*isWide=*/true);
  graph.keepMapsTileable();
  Value x = graph.addChain(graph.start(1), 1, 3);
  if (b.feature("loop", 50)) {
    LoopSpace space = graph.chooseSpace(x, /*isForall=*/b.choices.chance(50));
    x = graph.pickResult(
        graph.addLoop(x, space, /*asInit=*/b.choices.chance(30)));
  }
  x = graph.addChain(x, 0, 2);
  if (b.feature("eliminate-empty", 40))
    script.applyInPlace("bufferization.eliminate_empty_tensors " +
                        script.function());
  script.apply(strfmt("bufferization.one_shot_bufferize {0} "
                      "{{allow_return_allocs_from_loops = true}",
                      script.function()),
               1, 1);
  for (StringRef pass :
       {"buffer-loop-hoisting", "canonicalize", "fold-memref-alias-ops",
        "convert-linalg-to-parallel-loops", "scf-parallel-loop-fusion",
        "expand-strided-metadata"})
    if (b.choices.chance(20))
      script.applyPass(pass);
  return graph.finish(x);
}
