// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: 2x2, 2x2
func.func @f(%arg0: tensor<?x2xi32>, %arg1: tensor<?x2xi32>) -> tensor<2x2xi32> {
  %same = linalg.transpose ins(%arg0 : tensor<?x2xi32>) outs(%arg1 : tensor<?x2xi32>) permutation = [0, 1] 
  %cast = tensor.cast %same : tensor<?x2xi32> to tensor<2x2xi32>
  return %cast : tensor<2x2xi32>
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
