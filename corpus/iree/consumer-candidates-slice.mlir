// RUN: iree-opt %s --iree-gpu-test-target=sm_60 --iree-codegen-llvmgpu-nvvm-lowering-pipeline
// FORMAT: 1
// EXPECT: crash
#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>
#id = affine_map<(i, j) -> (i, j)>
!grid = memref<4x8xf32, #hal.descriptor_type<storage_buffer>>
func.func @f() attributes {
    translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [32, 1, 1] subgroup_size = 32>} {
  %from = hal.interface.binding.subspan layout(#layout) binding(0) : !grid
  %to = hal.interface.binding.subspan layout(#layout) binding(1) : !grid
  %grid = iree_codegen.load_from_buffer %from : !grid -> tensor<4x8xf32>
  %room = tensor.empty() : tensor<4x3x8xf32>
  %copies = linalg.broadcast ins(%grid : tensor<4x8xf32>) outs(%room : tensor<4x3x8xf32>) dimensions = [1]
  %first = tensor.extract_slice %copies[0, 0, 0] [4, 1, 8] [1, 1, 1] : tensor<4x3x8xf32> to tensor<4x8xf32>
  %empty = tensor.empty() : tensor<4x8xf32>
  %sum = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%first : tensor<4x8xf32>) outs(%empty : tensor<4x8xf32>)
      attrs = {lowering_config = #iree_gpu.lowering_config<{thread = [1, 1], workgroup = [2, 8]}>} {
  ^bb0(%x: f32, %old: f32):
    %twice = arith.addf %x, %x : f32
    linalg.yield %twice : f32
  } -> tensor<4x8xf32>
  iree_codegen.store_to_buffer %sum, %to : tensor<4x8xf32> into !grid
  return
}
