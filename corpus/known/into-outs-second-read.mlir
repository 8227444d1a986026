// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%arg0: tensor<1xi32>) -> tensor<1xi32> {
  %c1_i32 = arith.constant 1 : i32
  %0 = linalg.fill {op0} ins(%c1_i32 : i32) outs(%arg0 : tensor<1xi32>) -> tensor<1xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%0 : tensor<1xi32>) outs(%0 : tensor<1xi32>) attrs =  {op1} {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<1xi32>
  %2 = scf.forall (%arg1) in (1) shared_outs(%arg2 = %1) -> (tensor<1xi32>) {
    %extracted_slice = tensor.extract_slice %arg2[%arg1] [1] [1] : tensor<1xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg2[%arg1] [1] [1] : tensor<1xi32> into tensor<1xi32>
    }
  } {op2}
  return %2 : tensor<1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op2} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match attributes {op1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.match attributes {op0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %3 = transform.merge_handles %1, %2 : !transform.any_op
    %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %3 into %0 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
