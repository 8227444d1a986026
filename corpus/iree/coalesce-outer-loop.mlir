// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-gpu-apply-tiling-level))'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%a: tensor<2x6xi32>, %start: tensor<2xi32>) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %round = %c0 to %c3 step %c1 iter_args(%acc = %start) -> tensor<2xi32> {
    %sums = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]}
        ins(%a : tensor<2x6xi32>) outs(%acc : tensor<2xi32>) attrs = {lowering_config = #iree_gpu.lowering_config<{reduction = [0, 3]}>} {
    ^bb0(%x: i32, %sum: i32):
      %new = arith.addi %x, %sum : i32
      linalg.yield %new : i32
    } -> tensor<2xi32>
    %squares = linalg.mul ins(%sums, %sums : tensor<2xi32>, tensor<2xi32>) outs(%start : tensor<2xi32>) -> tensor<2xi32>
    scf.yield %squares : tensor<2xi32>
  }
  return %r : tensor<2xi32>
}
