// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
// Sums each column into row 0 of a result with two rows. The partial results get one row.
func.func @f(%in: tensor<1x4x3xi32>, %init: tensor<1x2x3xi32>) -> tensor<1x2x3xi32> {
  %sum = linalg.generic {indexing_maps = [affine_map<(b, i, j) -> (b, i, j)>, affine_map<(b, i, j) -> (b, 0, j)>],
                         iterator_types = ["parallel", "reduction", "parallel"]}
      ins(%in : tensor<1x4x3xi32>) outs(%init : tensor<1x2x3xi32>) {
  ^bb0(%x: i32, %total: i32):
    %next = arith.addi %x, %total : i32
    linalg.yield %next : i32
  } -> tensor<1x2x3xi32>
  return %sum : tensor<1x2x3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %fill, %partial, %merge, %loop = transform.structured.tile_reduction_using_for %op by tile_sizes = [0, 2, 0]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
