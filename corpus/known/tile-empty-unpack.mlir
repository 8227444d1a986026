// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: undefined
func.func @f(%arg0: tensor<3x2xi32>, %arg1: tensor<3x2xi32>, %arg2: tensor<5xi32>) -> tensor<5xi32> {
  %0 = scf.forall (%arg3) in (3) shared_outs(%arg4 = %arg1) -> (tensor<3x2xi32>) {
    %1 = affine.apply affine_map<(d0) -> (d0 * 2)>(%arg3)
    %2 = affine.min affine_map<(d0) -> (-d0 + 3, 2)>(%1)
    %3 = affine.max affine_map<(d0) -> (d0, 0)>(%2)
    %extracted_slice = tensor.extract_slice %arg0[%1, 0] [%3, 2] [1, 1] : tensor<3x2xi32> to tensor<?x2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg4[%1, 0] [%3, 2] [1, 1] : tensor<?x2xi32> into tensor<3x2xi32>
    }
  } {op0}
  %unpack = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [2] into %arg2 {op1} : tensor<3x2xi32> -> tensor<5xi32>
  return %unpack : tensor<5xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match attributes {op1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fused_consumer, %result_loops = transform.test.fuse_consumer %1 into(%0) : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
