// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-gpu-distribute-forall))'
// FORMAT: 1
// EXPECT: invalid-ir
#info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [8, 1, 1] subgroup_size = 8>
func.func @f(%out: memref<16xi32>, %v: i32) attributes {translation_info = #info} {
  scf.forall (%i) in (0) {
    memref.store %v, %out[%i] : memref<16xi32>
  } {mapping = [#gpu.thread<linear_dim_0>]}
  return
}
