func.func @window(%a: tensor<?xi32>, %b: tensor<?xi32>, %c: tensor<?xi32>) -> tensor<?xi32> {
  %0 = linalg.generic {iterator_types = ["parallel", "reduction"], indexing_maps =
      [affine_map<(i, k) -> (2 * i + 4 * k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]}
      ins(%a, %b : tensor<?xi32>, tensor<?xi32>) outs(%c : tensor<?xi32>) {
  ^bb0(%x: i32, %y: i32, %sum: i32):
    %next = arith.addi %sum, %x : i32
    linalg.yield %next : i32
  } -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
// -----
func.func @pack(%a: tensor<?x?xi32>, %b: tensor<?x?x4xi32>) -> tensor<?x?x4xi32> {
  %0 = linalg.pack %a outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<?x?xi32> -> tensor<?x?x4xi32>
  return %0 : tensor<?x?x4xi32>
}
// -----
func.func @unpack(%a: tensor<?x4xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
  %0 = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<?x4xi32> -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
// -----
func.func @mixed(%a: tensor<?x?xi32>, %b: tensor<700x3xi32>, %c: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %0 = linalg.matmul ins(%a, %b : tensor<?x?xi32>, tensor<700x3xi32>) outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}
// -----
func.func @chunks(%chunk: index, %m: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : memref<?xi32>
  scf.forall (%i) = (0) to (%size) step (%chunk) {
    %x = arith.index_cast %i : index to i32
    memref.store %x, %m[%i] : memref<?xi32>
  }
  return
}
