// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: undefined
// ARGS: 1x2, 1x1x2, 1x1, 1x1, 1x1
func.func @f(%arg0: tensor<?x?xi32>, %arg1: tensor<?x?x2xi32>, %arg2: tensor<?x?xi32>, %arg3: tensor<?x?xi32>, %arg4: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %pack = linalg.pack %arg0 outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %arg1 {op0} : tensor<?x?xi32> -> tensor<?x?x2xi32>
  %unpack = linalg.unpack %pack outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %arg2 {op1} : tensor<?x?x2xi32> -> tensor<?x?xi32>
  %0 = linalg.add {op2} ins(%unpack, %arg3 : tensor<?x?xi32>, tensor<?x?xi32>) outs(%arg4 : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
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
