// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<1xi32>, %arg1: tensor<3xi32>) -> tensor<3xi32> {
  %c1_i32 = arith.constant 1 : i32
  %c1_i32_0 = arith.constant 1 : i32
  %0 = linalg.fill {op0} ins(%c1_i32_0 : i32) outs(%arg0 : tensor<1xi32>) -> tensor<1xi32>
  %padded = tensor.pad %0 low[1] high[1] {
  ^bb0(%arg2: index):
    tensor.yield %c1_i32 : i32
  } {op1} : tensor<1xi32> to tensor<3xi32>
  %1 = scf.forall (%arg2) in (1) shared_outs(%arg3 = %arg1) -> (tensor<3xi32>) {
    %extracted_slice = tensor.extract_slice %padded[%arg2] [1] [1] : tensor<3xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg3[%arg2] [1] [1] : tensor<1xi32> into tensor<3xi32>
    }
  } {op2}
  return %1 : tensor<3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op2} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match attributes {op1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.match attributes {op0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %1 into %0 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fused_op_0, %new_containing_op_1 = transform.structured.fuse_into_containing_op %2 into %new_containing_op : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
