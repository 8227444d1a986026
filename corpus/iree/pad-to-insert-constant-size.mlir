// RUN: iree-opt %s --iree-dispatch-creation-tensor-pad-to-tensor-insert-slice
// FORMAT: 1
// EXPECT: crash
// ARGS: 3x5
func.func @f(%image: tensor<?x5xi32>) -> tensor<8x?xi32> {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %border = arith.constant -1 : i32
  %framed = tensor.pad %image low[%c1, %c1] high[%c4, %c1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %border : i32
  } : tensor<?x5xi32> to tensor<8x?xi32>
  return %framed : tensor<8x?xi32>
}
