// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%arg0: tensor<4x1xi32>, %arg1: tensor<4x1xi32>, %arg2: tensor<4x1xi32>) -> tensor<4x1xi32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<4x1xi32>) outs(%arg1 : tensor<4x1xi32>) attrs =  {op0} {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<4x1xi32>
  %1 = scf.forall (%arg3) in (2) shared_outs(%arg4 = %arg2) -> (tensor<4x1xi32>) {
    %extracted_slice = tensor.extract_slice %0[%arg3, 0] [2, 1] [2, 1] : tensor<4x1xi32> to tensor<2x1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg4[%arg3, 0] [2, 1] [2, 1] : tensor<2x1xi32> into tensor<4x1xi32>
    }
  } {op1}
  return %1 : tensor<4x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match attributes {op0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %1 into %0 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
