// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: race
func.func @f(%arg0: memref<2xi32>) attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [2, 1, 1] subgroup_size = 1>} {
  %alloc = memref.alloc() : memref<2xi32, #gpu.address_space<workgroup>>
  scf.forall (%arg1) in (2) {
    %0 = arith.index_cast %arg1 : index to i32
    memref.store %0, %alloc[%arg1] : memref<2xi32, #gpu.address_space<workgroup>>
  } {mapping = [#gpu.thread<linear_dim_0>]}
  scf.forall (%arg1, %arg2) in (1, 1) {
    %0 = affine.apply affine_map<(d0) -> ((d0 + 1) mod 2)>(%arg2)
    %1 = memref.load %alloc[%0] : memref<2xi32, #gpu.address_space<workgroup>>
    memref.store %1, %arg0[%arg2] : memref<2xi32>
  } {mapping = [#gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-codegen-gpu-distribute-forall" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
