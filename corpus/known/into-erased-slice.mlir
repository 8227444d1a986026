// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: crash, hang, invalid-ir
// The slice is cloned into the loop, and is erased there when the copy is fused
// through it. The result handle still holds the clone.
func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %c: tensor<2xi32>) -> tensor<2xi32> {
  %copy = linalg.copy ins(%a : tensor<4xi32>) outs(%b : tensor<4xi32>) -> tensor<4xi32>
  %part = tensor.extract_slice %copy[1] [2] [1] {part} : tensor<4xi32> to tensor<2xi32>
  %r = scf.forall (%i) in (2) shared_outs(%out = %c) -> (tensor<2xi32>) {
    %tile = tensor.extract_slice %part[%i] [1] [1] : tensor<2xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %out[%i] [1] [1] : tensor<1xi32> into tensor<2xi32>
    }
  }
  return %r : tensor<2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loop = transform.structured.match ops{["scf.forall"]} in %root : (!transform.any_op) -> !transform.any_op
    %part = transform.structured.match attributes {part} in %root : (!transform.any_op) -> !transform.any_op
    %copy = transform.structured.match ops{["linalg.copy"]} in %root : (!transform.any_op) -> !transform.any_op
    %both = transform.merge_handles %part, %copy : !transform.any_op
    %fused, %new = transform.structured.fuse_into_containing_op %both into %loop : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.verify %fused : !transform.any_op
    transform.yield
  }
}
