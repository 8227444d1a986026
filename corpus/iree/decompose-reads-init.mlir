// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-decompose-linalg-generic))'
// FORMAT: 1
// EXPECT: mismatch
#id = affine_map<(i) -> (i)>
func.func @f(%a: tensor<7xi32>, %init: tensor<7xi32>) -> tensor<7xi32> {
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%a : tensor<7xi32>) outs(%init : tensor<7xi32>) {
  ^bb0(%x: i32, %old: i32):
    %square = arith.muli %x, %x : i32
    %rest = arith.subi %old, %square : i32
    linalg.yield %rest : i32
  } -> tensor<7xi32>
  return %r : tensor<7xi32>
}
