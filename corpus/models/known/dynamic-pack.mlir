// RUN: iree-compile %s --iree-hal-target-device=cuda --iree-cuda-target=sm_80 -o /dev/null
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: 1x1
func.func @f(%arg0: tensor<?x1xf16>) -> tensor<?x1x1x1xf16> {
  %c0 = arith.constant 0 : index
  %cst = arith.constant 0.000000e+00 : f16
  %dim = tensor.dim %arg0, %c0 : tensor<?x1xf16>
  %0 = tensor.empty(%dim) : tensor<?x1x1x1xf16>
  %pack = linalg.pack %arg0 padding_value(%cst : f16) outer_dims_perm = [0, 1] inner_dims_pos = [1, 0] inner_tiles = [1, 1] into %0 : tensor<?x1xf16> -> tensor<?x1x1x1xf16>
  return %pack : tensor<?x1x1x1xf16>
}
