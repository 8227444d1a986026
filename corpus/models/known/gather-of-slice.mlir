// RUN: iree-compile %s --iree-hal-target-device=hip --iree-rocm-target=gfx942 -o /dev/null
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%arg0: tensor<2x3x2x3xf32>, %arg1: tensor<3xi32>, %arg2: tensor<2x1x1xf32>, %arg3: tensor<2x2x2xf32>, %arg4: tensor<2x2x2x2xf32>, %arg5: tensor<2x2x3x3xf32>) -> tensor<2x2x2xf32> {
  %extracted_slice = tensor.extract_slice %arg0[0, 1, 0, 0] [2, 2, 2, 3] [1, 1, 1, 1] : tensor<2x3x2x3xf32> to tensor<2x2x2x3xf32>
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg1 : tensor<3xi32>) outs(%arg5 : tensor<2x2x3x3xf32>) {
  ^bb0(%in: i32, %out: f32):
    %c1 = arith.constant 1 : index
    %c1_0 = arith.constant 1 : index
    %3 = arith.index_castui %in : i32 to index
    %c1_1 = arith.constant 1 : index
    %extracted = tensor.extract %extracted_slice[%c1, %c1_0, %3, %c1_1] : tensor<2x2x2x3xf32>
    linalg.yield %extracted : f32
  } -> tensor<2x2x3x3xf32>
  %1 = linalg.depthwise_conv_2d_nchw_chw {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%0, %arg2 : tensor<2x2x3x3xf32>, tensor<2x1x1xf32>) outs(%arg4 : tensor<2x2x2x2xf32>) -> tensor<2x2x2x2xf32>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%1 : tensor<2x2x2x2xf32>) outs(%arg3 : tensor<2x2x2xf32>) {
  ^bb0(%in: f32, %out: f32):
    %3 = arith.addf %out, %in : f32
    linalg.yield %3 : f32
  } -> tensor<2x2x2xf32>
  return %2 : tensor<2x2x2xf32>
}
