// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: hang
// ARGS: _, 1, _
func.func @f(%arg0: tensor<1x1xf64>, %arg1: tensor<?xf64>, %arg2: tensor<1x1xf64>) -> tensor<?xf64> {
  %transposed = linalg.transpose ins(%arg0 : tensor<1x1xf64>) outs(%arg2 : tensor<1x1xf64>) permutation = [1, 0]  {op1}
  %unpack = linalg.unpack %transposed inner_dims_pos = [0] inner_tiles = [1] into %arg1 {op3} : tensor<1x1xf64> -> tensor<?xf64>
  return %unpack : tensor<?xf64>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "linalg-generalize-named-ops" to %0 : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %2 {
      transform.apply_patterns.tensor.fold_into_pack_and_unpack
    } : !transform.any_op
    transform.yield 
  }
}
