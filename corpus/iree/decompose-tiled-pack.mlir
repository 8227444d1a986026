// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<2x2x2xi32>, %arg1: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %unpack = linalg.unpack %arg0 outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %arg1 {lowering_config = #iree_cpu.lowering_config<distribution = [1, 1], vector_common_parallel = [2, 1], vector_reduction = [0, 0]>} : tensor<2x2x2xi32> -> tensor<2x3xi32>
  return %unpack : tensor<2x3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-llvmcpu-tile-and-fuse-producer-consumer" with options = {"tiling-level" = "vector_common_parallel"} to %0 : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %3 = transform.apply_registered_pass "iree-codegen-decompose-pack-unpack-ops" to %2 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
