// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: mismatch
// ARGS: 1x1x1, 1x1x1
func.func @f(%arg0: tensor<?x1x1xi32>, %arg1: tensor<?x1x1xi32>) -> (tensor<?x1x1xi32>, tensor<?x1x1xi32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} outs(%arg0 : tensor<?x1x1xi32>) attrs =  {op0} {
  ^bb0(%out: i32):
    %c1_i32 = arith.constant 1 : i32
    linalg.yield %c1_i32 : i32
  } -> tensor<?x1x1xi32>
  %1 = scf.forall (%arg2) in (1) shared_outs(%arg3 = %arg1) -> (tensor<?x1x1xi32>) {
    %extracted_slice = tensor.extract_slice %0[%arg2, 0, 0] [1, 1, 1] [1, 1, 1] : tensor<?x1x1xi32> to tensor<1x1x1xi32>
    %extracted_slice_0 = tensor.extract_slice %arg3[%arg2, 0, 0] [1, 1, 1] [1, 1, 1] : tensor<?x1x1xi32> to tensor<1x1x1xi32>
    %2 = linalg.add ins(%extracted_slice_0, %extracted_slice : tensor<1x1x1xi32>, tensor<1x1x1xi32>) outs(%extracted_slice_0 : tensor<1x1x1xi32>) -> tensor<1x1x1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %2 into %arg3[%arg2, 0, 0] [1, 1, 1] [1, 1, 1] : tensor<1x1x1xi32> into tensor<?x1x1xi32>
    }
  } {op1}
  return %1, %0 : tensor<?x1x1xi32>, tensor<?x1x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match attributes {op0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %1 into %0 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %2 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %2 {
      transform.apply_patterns.canonicalization
    } : !transform.any_op
    transform.yield 
  }
}
