// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-convert-unsupported-float-arith))'
// FORMAT: 1
// EXPECT: mismatch
// ARGS: 0.00003
func.func @f(%x: f32) -> f8E5M2FNUZ {
  %byte = arith.truncf %x : f32 to f8E5M2FNUZ
  return %byte : f8E5M2FNUZ
}
