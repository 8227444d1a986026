// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: undefined
func.func @f(%arg0: tensor<2x2x2xi32>, %arg1: tensor<5x4xi32>) -> tensor<5x4xi32> attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [1, 1, 1] subgroup_size = 1>} {
  %c1_i32 = arith.constant 1 : i32
  %padded = tensor.pad %arg0 low[0, 2, 0] high[1, 0, 0] {
  ^bb0(%arg2: index, %arg3: index, %arg4: index):
    tensor.yield %c1_i32 : i32
  } {op0} : tensor<2x2x2xi32> to tensor<3x4x2xi32>
  %unpack = linalg.unpack %padded inner_dims_pos = [0] inner_tiles = [2] into %arg1 {lowering_config = #iree_gpu.lowering_config<{workgroup = [1, 1], thread = [1, 1], reduction = [0, 0]}>} : tensor<3x4x2xi32> -> tensor<5x4xi32>
  return %unpack : tensor<5x4xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-codegen-gpu-apply-tiling-level" with options = {"tiling-level" = "thread"} to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
