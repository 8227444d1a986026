// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-gpu-pack-to-intrinsics))'
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: 6, 2, 2
func.func @f(%a: tensor<?xf32>, %n: index, %init: tensor<?xf16>) -> tensor<?xf16> {
  %opaque = util.optimization_barrier %a : tensor<?xf32>
  %part = tensor.extract_slice %opaque[%n] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%part : tensor<?xf32>) outs(%init : tensor<?xf16>) {
  ^bb0(%x: f32, %old: f16):
    %narrow = arith.truncf %x : f32 to f16
    linalg.yield %narrow : f16
  } -> tensor<?xf16>
  return %r : tensor<?xf16>
}
