// This passes. One edit leads to the known issue that it is named after.
// EXPECT: pass
func.func @f(%a: tensor<4xi32>, %b: tensor<i32>) -> tensor<i32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%a : tensor<4xi32>) outs(%b : tensor<i32>) {
  ^bb0(%x: i32, %acc: i32):
    %m = arith.muli %x, %x : i32
    %s = arith.addi %acc, %m : i32
    linalg.yield %s : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %c = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %t:4 = transform.structured.tile_reduction_using_forall %c by num_threads = [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
