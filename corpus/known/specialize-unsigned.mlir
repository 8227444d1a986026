// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: mismatch
// ARGS: 1, _, 1x1
func.func @f(%arg0: index, %arg1: tensor<1x1xi8>, %arg2: tensor<?x1xi32>) -> tensor<?x1xi32> {
  %0 = tensor.empty(%arg0) : tensor<?x1xi8>
  %c1_i8 = arith.constant 1 : i8
  %1 = linalg.fill ins(%c1_i8 : i8) outs(%0 : tensor<?x1xi8>) -> tensor<?x1xi8>
  %2 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%1, %arg1 : tensor<?x1xi8>, tensor<1x1xi8>) outs(%arg2 : tensor<?x1xi32>) -> tensor<?x1xi32>
  return %2 : tensor<?x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "linalg-generalize-named-ops" to %0 : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %3 = transform.apply_registered_pass "linalg-specialize-generic-ops" to %2 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
