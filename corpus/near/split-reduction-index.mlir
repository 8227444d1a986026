// This passes. One edit leads to the known issue that it is named after.
// EXPECT: pass
func.func @f(%src: tensor<3x12xi32>, %dst: tensor<3xi32>) -> tensor<3xi32> {
  %res = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%src : tensor<3x12xi32>) outs(%dst : tensor<3xi32>) {
  ^bb0(%x0: i32, %y0: i32):
    %m = arith.muli %x0, %x0 : i32
    %v = arith.addi %m, %y0 : i32
    linalg.yield %v : i32
  } -> tensor<3xi32>
  return %res : tensor<3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %g = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %t:4 = transform.structured.split_reduction %g {split_factor = 3, insert_split_dimension = 1} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
