// This passes. One edit leads to the known issue that it is named after.
// EXPECT: pass
func.func @f(%src: tensor<12xi32>, %dst: tensor<12xi32>) -> tensor<12xi32> {
  %res = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%src : tensor<12xi32>) outs(%dst : tensor<12xi32>) {
  ^bb0(%x0: i32, %y0: i32):
    %v = arith.muli %x0, %x0 : i32
    linalg.yield %v : i32
  } -> tensor<12xi32>
  return %res : tensor<12xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %g = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %t:2 = transform.structured.tile_using_forall %g tile_sizes [4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
