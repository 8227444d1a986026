// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-gpu-fuse-and-hoist-parallel-loops))'
// FORMAT: 1
// EXPECT: hang
func.func @f(%a: tensor<4xf32>, %v: f32) -> tensor<f32> {
  %p = tensor.pad %a low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<4xf32> to tensor<5xf32>
  %s = tensor.extract_slice %p[1] [1] [1] : tensor<5xf32> to tensor<f32>
  return %s : tensor<f32>
}
