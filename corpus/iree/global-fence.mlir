// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: race
func.func @f(%arg0: memref<2xi32>, %arg1: memref<2xi32>) attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [2, 1, 1] subgroup_size = 1>} {
  scf.forall (%arg2) in (1) {
    %0 = arith.index_cast %arg2 : index to i32
    memref.store %0, %arg0[%arg2] : memref<2xi32>
  } {mapping = [#gpu.thread<linear_dim_0>]}
  scf.forall (%arg2) in (2) {
    %0 = affine.apply affine_map<(d0) -> (0)>(%arg2)
    %1 = memref.load %arg0[%0] : memref<2xi32>
    memref.store %1, %arg1[%arg2] : memref<2xi32>
  } {mapping = [#gpu.thread<linear_dim_0>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-codegen-gpu-distribute-forall" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
