// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-convert-unsupported-float-arith))'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%scale: f8E8M0FNU) -> f32 {
  %wide = arith.extf %scale : f8E8M0FNU to f32
  return %wide : f32
}
