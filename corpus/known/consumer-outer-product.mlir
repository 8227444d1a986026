// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: undefined
func.func @f(%arg0: tensor<2xi32>) -> tensor<2x2xi32> {
  %c1_i32 = arith.constant 1 : i32
  %0 = linalg.fill {op0} ins(%c1_i32 : i32) outs(%arg0 : tensor<2xi32>) -> tensor<2xi32>
  %1 = tensor.empty() : tensor<2x2xi32>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%0, %0 : tensor<2xi32>, tensor<2xi32>) outs(%1 : tensor<2x2xi32>) attrs =  {op1} {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %c1_i32_1 = arith.constant 1 : i32
    linalg.yield %c1_i32_1 : i32
  } -> tensor<2x2xi32>
  return %2 : tensor<2x2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_op, %forall_op = transform.structured.tile_using_forall %0 num_threads [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %1 = transform.structured.match attributes {op1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fused_consumer, %result_loops = transform.test.fuse_consumer %1 into(%forall_op) : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
