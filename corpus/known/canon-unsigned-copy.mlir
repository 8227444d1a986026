// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: mismatch
// ARGS: 1, 1, 1
func.func @f(%arg0: tensor<?xi32>, %arg1: index, %arg2: tensor<?xi32>) -> tensor<?xi32> {
  %c0_i32 = arith.constant 0 : i32
  %0 = tensor.empty(%arg1) : tensor<?xi8>
  %1 = linalg.copy ins(%arg0 : tensor<?xi32>) outs(%0 : tensor<?xi8>) -> tensor<?xi8>
  %2 = linalg.fill {op0} ins(%c0_i32 : i32) outs(%arg2 : tensor<?xi32>) -> tensor<?xi32>
  %3 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%1 : tensor<?xi8>) outs(%2 : tensor<?xi32>) -> tensor<?xi32>
  return %3 : tensor<?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.canonicalization
    } : !transform.any_op
    transform.yield 
  }
}
