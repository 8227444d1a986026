// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-insert-smt-constraints))'
// FORMAT: 1
// EXPECT: crash
#device = #iree_gpu.target<arch = "gfx942", features = "", wgp = <
    compute = fp16, storage = b16, subgroup = shuffle, mma = [<MFMA_F32_16x16x16_F16>], subgroup_size_choices = [64],
    max_workgroup_sizes = [256, 256, 256], max_thread_count_per_workgroup = 256, max_workgroup_memory_bytes = 32768,
    max_workgroup_counts = [65535, 65535, 65535], max_load_instruction_bits = 128>>
func.func @f(%a: tensor<4x6xf16>, %b: tensor<3xf16>, %init: tensor<4x3xf32>) -> tensor<4x3xf32> attributes {
    hal.executable.target = #hal.executable.target<"rocm", "rocm-hsaco-fb", {iree_codegen.target_info = #device}>} {
  %r = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n)>, affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<4x6xf16>, tensor<3xf16>) outs(%init : tensor<4x3xf32>) attrs = {root_op = #iree_codegen.root_op<set = 0>} {
  ^bb0(%x: f16, %y: f16, %sum: f32):
    %wide_x = arith.extf %x : f16 to f32
    %wide_y = arith.extf %y : f16 to f32
    %product = arith.mulf %wide_x, %wide_y : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}
