// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: undefined
func.func @f(%arg0: memref<32xi32>) attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [32, 1, 1] subgroup_size = 32>} {
  scf.forall (%arg1) in (2) {
    scf.forall (%arg2) in (1) {
      %0 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%arg1, %arg2)
      %1 = arith.index_cast %0 : index to i32
      memref.store %1, %arg0[%0] : memref<32xi32>
    } {mapping = [#iree_gpu.lane_id<0>]}
  } {mapping = [#gpu.warp<linear_dim_0>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-codegen-gpu-distribute-forall" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
