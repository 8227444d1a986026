// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-tile-and-distribute-to-workgroups-using-forall-op))'
// FORMAT: 1
// EXPECT: undefined
#config = #iree_gpu.lowering_config<{workgroup = [4, 4, 0], workgroup_reordering_strategy = #iree_gpu.conditional_transpose<8, 38>}>
func.func @f(%a: tensor<6x3xi32>, %b: tensor<3x5xi32>, %init: tensor<6x5xi32>) -> tensor<6x5xi32> {
  %r = linalg.matmul {lowering_config = #config} ins(%a, %b : tensor<6x3xi32>, tensor<3x5xi32>) outs(%init : tensor<6x5xi32>) -> tensor<6x5xi32>
  return %r : tensor<6x5xi32>
}
