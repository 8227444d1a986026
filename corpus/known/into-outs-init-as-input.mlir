// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: race
func.func @f(%arg0: tensor<3x3xi32>) -> tensor<3x3xi32> {
  %transposed = linalg.transpose ins(%arg0 : tensor<3x3xi32>) outs(%arg0 : tensor<3x3xi32>) permutation = [1, 0]  {op2}
  %0 = scf.forall (%arg1) in (2) shared_outs(%arg2 = %transposed) -> (tensor<3x3xi32>) {
    %1 = affine.apply affine_map<(d0) -> (d0 * 2)>(%arg1)
    %2 = affine.min affine_map<(d0) -> (-d0 + 3, 2)>(%1)
    %extracted_slice = tensor.extract_slice %arg2[%1, 0] [%2, 3] [1, 1] : tensor<3x3xi32> to tensor<?x3xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg2[%1, 0] [%2, 3] [1, 1] : tensor<?x3xi32> into tensor<3x3xi32>
    }
  } {op3}
  return %0 : tensor<3x3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op3} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match attributes {op2} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %1 into %0 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
