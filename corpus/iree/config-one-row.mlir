// RUN: iree-opt %s --iree-gpu-test-target=gfx1100 --pass-pipeline='builtin.module(iree-llvmgpu-select-lowering-strategy)'
// FORMAT: 1
// EXPECT: crash
#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>
!row = !iree_tensor_ext.dispatch.tensor<readonly:tensor<1x64xf32>>
!column = !iree_tensor_ext.dispatch.tensor<readonly:tensor<64xf32>>
!cell = !iree_tensor_ext.dispatch.tensor<writeonly:tensor<1xf32>>
func.func @f() attributes {hal.executable.target = #hal.executable.target<"rocm", "rocm-hsaco-fb">} {
  %a = hal.interface.binding.subspan layout(#layout) binding(0) : !row
  %b = hal.interface.binding.subspan layout(#layout) binding(1) : !column
  %out = hal.interface.binding.subspan layout(#layout) binding(2) : !cell
  %row = iree_tensor_ext.dispatch.tensor.load %a, offsets = [0, 0], sizes = [1, 64], strides = [1, 1] : !row -> tensor<1x64xf32>
  %column = iree_tensor_ext.dispatch.tensor.load %b, offsets = [0], sizes = [64], strides = [1] : !column -> tensor<64xf32>
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<1xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<1xf32>) -> tensor<1xf32>
  %dot = linalg.matvec ins(%row, %column : tensor<1x64xf32>, tensor<64xf32>) outs(%init : tensor<1xf32>) -> tensor<1xf32>
  iree_tensor_ext.dispatch.tensor.store %dot, %out, offsets = [0], sizes = [1], strides = [1] : tensor<1xf32> -> !cell
  return
}
