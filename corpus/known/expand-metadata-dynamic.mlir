// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: crash
// ARGS: 1x1
func.func @f(%arg0: tensor<1x?xi16>) -> tensor<1x?x?xi16> {
  %c1 = arith.constant 1 : index
  %expanded = tensor.expand_shape %arg0 [[0], [1, 2]] output_shape [1, %c1, %c1] : tensor<1x?xi16> into tensor<1x?x?xi16>
  return %expanded : tensor<1x?x?xi16>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.bufferization.one_shot_bufferize %0 {allow_return_allocs_from_loops = true} : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %3 = transform.apply_registered_pass "expand-strided-metadata" to %2 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
