// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-vectorize-memref-copy))'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%a: memref<4xi8>, %b: memref<4xi32>) {
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%a : memref<4xi8>) outs(%b : memref<4xi32>)
  return
}
