// EXPECT: pass
// WHY: A sum through math.fma may be taken in any order too.
func.func @f(%a: tensor<4x4xf32>, %b: tensor<4x4xf32>, %o: tensor<f32>) -> tensor<f32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i,j)->(i,j)>, affine_map<(i,j)->(i,j)>, affine_map<(i,j)->()>], iterator_types = ["reduction","reduction"]} ins(%a, %b : tensor<4x4xf32>, tensor<4x4xf32>) outs(%o : tensor<f32>) {
  ^bb0(%x: f32, %y: f32, %s: f32):
    %n = math.fma %x, %y, %s : f32
    linalg.yield %n : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}
