// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: _, 3x3x2, _
func.func @f(%a: tensor<5x3xi32>, %init: tensor<3x?x2xi32>, %v: i32) -> tensor<3x?x2xi32> {
  %r = linalg.pack %a padding_value(%v : i32) inner_dims_pos = [0] inner_tiles = [2] into %init : tensor<5x3xi32> -> tensor<3x?x2xi32>
  return %r : tensor<3x?x2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.pack"]} in %root : (!transform.any_op) -> !transform.op<"linalg.pack">
    %pad, %expand, %transpose = transform.structured.lower_pack %op : (!transform.op<"linalg.pack">)
        -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    transform.yield
  }
}
