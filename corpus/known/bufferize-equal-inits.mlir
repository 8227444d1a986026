// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: race
func.func @f(%arg0: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %0 = tensor.empty() : tensor<2x2xi32>
  %1 = tensor.empty() : tensor<2x2xi32>
  %2:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} outs(%0, %1 : tensor<2x2xi32>, tensor<2x2xi32>) attrs =  {op0} {
  ^bb0(%out: i32, %out_0: i32):
    %c1_i32 = arith.constant 1 : i32
    %c1_i32_1 = arith.constant 1 : i32
    linalg.yield %c1_i32, %c1_i32_1 : i32, i32
  } -> (tensor<2x2xi32>, tensor<2x2xi32>)
  %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%2#0 : tensor<2x2xi32>) outs(%arg0 : tensor<2x2xi32>) attrs =  {op1} {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<2x2xi32>
  return %3 : tensor<2x2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_op, %forall_op = transform.structured.tile_using_forall %0 tile_sizes [1, 1](mapping = [#gpu.thread<y>, #gpu.thread<x>]) : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %1 = transform.structured.match ops{["tensor.parallel_insert_slice"]} in %forall_op : (!transform.any_op) -> !transform.any_op
    %consumer, %fused_consumer = transform.test.fuse_consumer_using_slice %1 in(%forall_op) : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %2 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_cse to %2 : !transform.any_op
    transform.yield 
  }
}
