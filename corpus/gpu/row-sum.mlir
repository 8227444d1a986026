// FORMAT: 1
// The seven-step GPU schedule on the row sums of an 8x64 matrix, checked after
// each step. Tests put a fault in place of the last comment.
// EXPECT: pass
module @payload {
func.func @f(%in0: tensor<8x64xf32>, %dst0: tensor<8xf32>) -> (tensor<8xf32>) {
  %c0 = arith.constant 0.0 : f32
  %fill0 = linalg.fill ins(%c0 : f32) outs(%dst0 : tensor<8xf32>) -> tensor<8xf32>
  %r0 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]}
      ins(%in0 : tensor<8x64xf32>) outs(%fill0 : tensor<8xf32>) {
  ^bb0(%e0: f32, %e1: f32):
    %v0 = arith.addf %e1, %e0 : f32
    linalg.yield %v0 : f32
  } -> (tensor<8xf32>)
  return %r0 : tensor<8xf32>
}
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @checkpoint() {
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %h0 = transform.structured.match ops{["linalg.fill"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %h1 = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %h2, %h3, %h4, %h5 = transform.structured.split_reduction %h1 {split_factor = 2, insert_split_dimension = 1} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.include @checkpoint failures(propagate) () : () -> ()
    %h6, %h7 = transform.structured.tile_using_forall %h5 tile_sizes [1] (mapping = [#gpu.block<x>]) : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %h8, %h9 = transform.structured.fuse_into_containing_op %h4 into %h7 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %h10, %h11 = transform.structured.fuse_into_containing_op %h3 into %h9 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %h12, %h13 = transform.structured.fuse_into_containing_op %h0 into %h11 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.include @checkpoint failures(propagate) () : () -> ()
    %h14, %h15 = transform.structured.tile_using_forall %h6 tile_sizes [1] (mapping = [#gpu.thread<z>]) : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %h16, %h17 = transform.structured.fuse_into_containing_op %h12 into %h15 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %h18, %h19 = transform.structured.tile_using_forall %h8 tile_sizes [1, 1] (mapping = [#gpu.thread<z>, #gpu.thread<y>]) : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %h20, %h21 = transform.structured.fuse_into_containing_op %h10 into %h19 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %h22 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    transform.apply_patterns to %h22 {
      transform.apply_patterns.linalg.tiling_canonicalization
      transform.apply_patterns.tensor.fold_tensor_empty
    } : !transform.any_op
    %h23 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    transform.apply_cse to %h23 : !transform.any_op
    transform.include @checkpoint failures(propagate) () : () -> ()
    %h24 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    transform.apply_patterns to %h24 {
      transform.apply_patterns.linalg.fold_unit_extent_dims_via_slices
      transform.apply_patterns.vector.cast_away_vector_leading_one_dim
    } : !transform.any_op
    %h25 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %h26 = transform.structured.vectorize_children_and_apply_patterns %h25 : (!transform.any_op) -> (!transform.any_op)
    transform.include @checkpoint failures(propagate) () : () -> ()
    %h27 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    transform.apply_patterns to %h27 {
      transform.apply_patterns.tensor.reassociative_reshape_folding
    } : !transform.any_op
    %h28 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    transform.bufferization.eliminate_empty_tensors %h28 : !transform.any_op
    %h29 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %h30 = transform.apply_registered_pass "empty-tensor-to-alloc-tensor" to %h29 : (!transform.any_op) -> (!transform.any_op)
    %shared = transform.param.constant #gpu.address_space<workgroup> -> !transform.any_param
    %h31 = transform.structured.match ops{["bufferization.alloc_tensor"]} in %root : (!transform.any_op) -> (!transform.any_op)
    transform.annotate %h31 "memory_space" = %shared : !transform.any_op, !transform.any_param
    %h32 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %h33 = transform.get_parent_op %h32 : (!transform.any_op) -> (!transform.any_op)
    %h34 = transform.bufferization.one_shot_bufferize layout{IdentityLayoutMap} %h33 {bufferize_function_boundaries = true} : (!transform.any_op) -> (!transform.any_op)
    %h35 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    transform.apply_patterns to %h35 {
      transform.apply_patterns.linalg.tiling_canonicalization
      transform.apply_patterns.tensor.fold_tensor_empty
    } : !transform.any_op
    %h36 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    transform.apply_cse to %h36 : !transform.any_op
    transform.include @checkpoint failures(propagate) () : () -> ()
    %h37 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %h38 = transform.gpu.map_forall_to_blocks %h37 generate_gpu_launch : (!transform.any_op) -> (!transform.any_op)
    %h39 = transform.gpu.map_nested_forall_to_threads %h38 block_dims = [32, 2, 1] : (!transform.any_op) -> (!transform.any_op)
    transform.include @checkpoint failures(propagate) () : () -> ()
    %h40 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    transform.apply_patterns to %h40 {
      transform.apply_patterns.memref.fold_memref_alias_ops
      transform.apply_patterns.vector.cast_away_vector_leading_one_dim
      transform.apply_patterns.vector.lower_multi_reduction lowering_strategy = innerreduction
      transform.apply_patterns.canonicalization
    } : !transform.any_op
    %h41 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    transform.apply_cse to %h41 : !transform.any_op
    %h42 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    transform.fuzz.to_warp_execute_on_lane_0 %h42 : !transform.any_op
    %h43 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    transform.fuzz.warp_distribute %h43 : !transform.any_op
    // FAULT
    transform.yield
  }
}
