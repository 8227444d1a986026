// RUN: iree-compile %s --iree-hal-target-device=hip --iree-rocm-target=gfx942 -o /dev/null
// FORMAT: 1
// EXPECT: race
func.func @f(%arg0: tensor<1x1x2xf32>, %arg1: tensor<1x1x2xf32>, %arg2: tensor<1x1x1xf32>) -> tensor<1x1x2xf32> {
  %0 = linalg.batch_matmul ins(%arg2, %arg0 : tensor<1x1x1xf32>, tensor<1x1x2xf32>) outs(%arg1 : tensor<1x1x2xf32>) -> tensor<1x1x2xf32>
  return %0 : tensor<1x1x2xf32>
}
