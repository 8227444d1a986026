// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<2x13xi32>, %arg1: tensor<2x13xi32>, %arg2: tensor<2x4x4xi32>) -> tensor<2x13xi32> {
  %unpack = linalg.unpack %arg2 inner_dims_pos = [1] inner_tiles = [4] into %arg0 {op1} : tensor<2x4x4xi32> -> tensor<2x13xi32>
  %0 = scf.forall (%arg3) in (1) shared_outs(%arg4 = %arg1) -> (tensor<2x13xi32>) {
    %extracted_slice = tensor.extract_slice %unpack[0, 0] [1, 13] [1, 1] : tensor<2x13xi32> to tensor<1x13xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg4[%arg3, 0] [1, 13] [1, 1] : tensor<1x13xi32> into tensor<2x13xi32>
    }
  } {op2}
  return %0 : tensor<2x13xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.canonicalization
    } : !transform.any_op
    transform.yield 
  }
}
