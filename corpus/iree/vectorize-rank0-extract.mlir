// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-generic-vectorization))'
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: 3, 1, _
func.func @f(%table: tensor<?xi32>, %at: index, %a: tensor<i32>) -> tensor<i32> {
  %r = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%a : tensor<i32>) outs(%a : tensor<i32>) {
  ^bb0(%x: i32, %old: i32):
    %entry = tensor.extract %table[%at] : tensor<?xi32>
    %sum = arith.addi %x, %entry : i32
    linalg.yield %sum : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
