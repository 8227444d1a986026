// RUN: iree-compile %s --iree-hal-target-device=hip --iree-rocm-target=gfx942 -o /dev/null
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%arg0: tensor<2x2xi8>, %arg1: tensor<2x2xi8>, %arg2: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %c0_i32 = arith.constant 0 : i32
  %0 = linalg.fill ins(%c0_i32 : i32) outs(%arg2 : tensor<2x2xi32>) -> tensor<2x2xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<2x2xi8>, tensor<2x2xi8>) outs(%0 : tensor<2x2xi32>) {
  ^bb0(%in: i8, %in_0: i8, %out: i32):
    %2 = arith.extui %in : i8 to i32
    %3 = arith.extui %in_0 : i8 to i32
    %4 = arith.muli %2, %3 : i32
    %5 = arith.addi %out, %4 : i32
    linalg.yield %5 : i32
  } -> tensor<2x2xi32>
  return %1 : tensor<2x2xi32>
}
