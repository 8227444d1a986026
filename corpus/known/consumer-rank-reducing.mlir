// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: 1, 1, 1
func.func @f(%arg0: tensor<?xi32>, %arg1: tensor<?xi32>, %arg2: tensor<?xi32>) -> tensor<?xi32> {
  %0 = scf.forall (%arg3) in (1) shared_outs(%arg4 = %arg1) -> (tensor<?xi32>) {
    %extracted_slice = tensor.extract_slice %arg0[%arg3] [1] [1] : tensor<?xi32> to tensor<i32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg4[%arg3] [1] [1] : tensor<i32> into tensor<?xi32>
    }
  } {op0}
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%0 : tensor<?xi32>) outs(%arg2 : tensor<?xi32>) attrs =  {op1} {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<?xi32>
  return %1 : tensor<?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match attributes {op1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fused_consumer, %result_loops = transform.test.fuse_consumer %1 into(%0) : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
