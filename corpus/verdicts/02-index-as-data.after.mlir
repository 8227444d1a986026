func.func @f(%n: index, %i: index, %a: tensor<8xi32>) -> (i32, index) {
  %r = tensor.extract %a[%i] : tensor<8xi32>
  %t = arith.index_cast %n : index to i8
  %m = arith.index_cast %t : i8 to index
  return %r, %m : i32, index
}
