// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: undefined
func.func @f(%row: tensor<3xf32>, %init: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %empty = tensor.empty() : tensor<3x3xf32>
  %rows = linalg.broadcast ins(%row : tensor<3xf32>) outs(%empty : tensor<3x3xf32>) dimensions = [0]
  %r = linalg.negf ins(%rows : tensor<3x3xf32>) outs(%init : tensor<3x3xf32>) -> tensor<3x3xf32>
  return %r : tensor<3x3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.eliminate_empty_tensors %op : !transform.any_op
    transform.apply_patterns to %op {
      transform.apply_patterns.linalg.erase_unnecessary_inputs
    } : !transform.any_op
    transform.yield
  }
}
