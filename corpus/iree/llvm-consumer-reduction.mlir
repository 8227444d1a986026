// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: race
func.func @f(%arg0: tensor<2xi32>, %arg1: tensor<2xi32>, %arg2: tensor<i32>) -> tensor<i32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<2xi32>) outs(%arg1 : tensor<2xi32>) attrs =  {lowering_config = #iree_cpu.lowering_config<distribution = [1, 0], vector_common_parallel = [1, 0], vector_reduction = [0, 1]>} {
  ^bb0(%in: i32, %out: i32):
    %c1_i32 = arith.constant 1 : i32
    %2 = arith.addi %out, %c1_i32 : i32
    linalg.yield %2 : i32
  } -> tensor<2xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%0 : tensor<2xi32>) outs(%arg2 : tensor<i32>) attrs =  {op1} {
  ^bb0(%in: i32, %out: i32):
    %c1_i32 = arith.constant 1 : i32
    %2 = arith.addi %out, %c1_i32 : i32
    linalg.yield %2 : i32
  } -> tensor<i32>
  return %1 : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-codegen-tile-and-distribute-to-workgroups-using-forall-op" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
