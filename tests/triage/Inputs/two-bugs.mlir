// Tiling gets the floordiv wrong. After that, an injected fault loses an insert.
func.func @f(%a: tensor<3xi32>, %b: tensor<6xi32>, %c: tensor<4xi32>) -> (tensor<6xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %spread = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<3xi32>) outs(%b : tensor<6xi32>) {
  ^bb0(%x: i32, %old: i32):
    linalg.yield %x : i32
  } -> tensor<6xi32>
  %part = tensor.extract_slice %a[0] [2] [1] : tensor<3xi32> to tensor<2xi32>
  %twice = scf.for %i = %c0 to %c1 step %c1 iter_args(%it = %c) -> tensor<4xi32> {
    %low = tensor.insert_slice %part into %it[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
    %high = tensor.insert_slice %part into %low[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
    scf.yield %high : tensor<4xi32>
  } {unroll_loop}
  return %spread, %twice : tensor<6xi32>, tensor<4xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiled:2 = transform.structured.tile_using_for %op tile_sizes [3] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.fuzz.inject_fault "lost-insert" in %f : !transform.any_op
    transform.yield
  }
}
