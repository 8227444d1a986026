// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-llvmcpu-virtual-vector-lowering))'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%column: vector<[1]x1xi32>, %cells: memref<24x3xi32>) {
  %c2 = arith.constant 2 : index
  vector.transfer_write %column, %cells[%c2, %c2] {in_bounds = [true, true]} : vector<[1]x1xi32>, memref<24x3xi32>
  return
}
