// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: undefined
func.func @f(%arg0: tensor<2xi32>) -> tensor<2xi32> {
  %c0_i32 = arith.constant 0 : i32
  %0 = tensor.empty() : tensor<2xi32>
  %1 = linalg.fill {op2} ins(%c0_i32 : i32) outs(%0 : tensor<2xi32>) -> tensor<2xi32>
  %2:2 = scf.forall (%arg1) in (1) shared_outs(%arg2 = %1, %arg3 = %arg0) -> (tensor<2xi32>, tensor<2xi32>) {
    %3 = affine.min affine_map<(d0) -> (-d0 + 1, 1)>(%arg1)
    %extracted_slice = tensor.extract_slice %arg2[%arg1] [%3] [1] : tensor<2xi32> to tensor<?xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg2[%arg1] [%3] [1] : tensor<?xi32> into tensor<2xi32>
    }
  } {op3}
  return %2#0 : tensor<2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op3} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match attributes {op2} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %1 into %0 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
