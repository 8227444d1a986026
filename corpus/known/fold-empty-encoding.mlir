// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f() -> tensor<5xi32, "tag"> {
  %a = tensor.empty() : tensor<2xi32, "tag">
  %b = tensor.empty() : tensor<3xi32, "tag">
  %all = tensor.concat dim(0) %a, %b : (tensor<2xi32, "tag">, tensor<3xi32, "tag">) -> tensor<5xi32, "tag">
  return %all : tensor<5xi32, "tag">
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %op {
      transform.apply_patterns.tensor.fold_tensor_empty
    } : !transform.any_op
    transform.yield
  }
}
