// EXPECT: mismatch
// WHY: One index is an address, and the other is data that loses its high bits.
func.func @f(%n: index, %i: index, %a: tensor<8xi32>) -> (i32, index) {
  %r = tensor.extract %a[%i] : tensor<8xi32>
  return %r, %n : i32, index
}
