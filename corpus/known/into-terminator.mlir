// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: 1x1, 1x1, 1
func.func @f(%arg0: tensor<1x?xi32>, %arg1: tensor<1x?xi32>, %arg2: index) -> tensor<1x?xi32> {
  %c1_i32 = arith.constant 1 : i32
  %0 = linalg.fill {op0} ins(%c1_i32 : i32) outs(%arg0 : tensor<1x?xi32>) -> tensor<1x?xi32>
  %1 = scf.forall (%arg3) in (%arg2) shared_outs(%arg4 = %arg1) -> (tensor<1x?xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %0 into %arg4[%arg3, 0] [1, %arg2] [1, 1] : tensor<1x?xi32> into tensor<1x?xi32>
    }
  } {mapping = [#gpu.thread<linear_dim_0>], op1}
  return %1 : tensor<1x?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match attributes {op0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %1 into %0 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
