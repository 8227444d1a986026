// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(flatten-memref))'
// FORMAT: 1
// EXPECT: crash
func.func @f(%arg0: tensor<1x2x2xbf16>, %arg1: tensor<1x1x2xbf16>) -> tensor<1x1x2xbf16> {
  %c0 = arith.constant 0 : index
  %cst = arith.constant 0.000000e+00 : bf16
  %0 = vector.transfer_read %arg0[%c0, %c0, %c0], %cst {in_bounds = [true, true, true]} : tensor<1x2x2xbf16>, vector<1x1x2xbf16>
  %1 = vector.transfer_write %0, %arg1[%c0, %c0, %c0] {in_bounds = [true, true, true]} : vector<1x1x2xbf16>, tensor<1x1x2xbf16>
  return %1 : tensor<1x1x2xbf16>
}
