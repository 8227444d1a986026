// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: crash
func.func @f(%dst0: tensor<2xi32>, %in0: tensor<2x2xi32>, %in1: tensor<2xi32>) -> (tensor<2xi32>) attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [1, 1, 1] subgroup_size = 1>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 2 : index
  %c2 = arith.constant 1 : index
  %r0 = scf.for %trip0 = %c0 to %c1 step %c2 iter_args(%sum0 = %dst0) -> tensor<2xi32> {
    %tile0 = tensor.extract_slice %in0[%trip0, 0] [1, 2] [1, 1] : tensor<2x2xi32> to tensor<2xi32>
    %r1 = scf.forall (%w0) in (1) shared_outs(%out0 = %sum0) -> tensor<2xi32> {
      %tile1 = tensor.extract_slice %tile0[%w0] [1] [1] : tensor<2xi32> to tensor<1xi32>
      %tile2 = tensor.extract_slice %out0[%w0] [1] [1] : tensor<2xi32> to tensor<1xi32>
      %r2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]}
          ins(%tile1 : tensor<1xi32>) outs(%tile2 : tensor<1xi32>) {
      ^bb0(%e0: i32, %e1: i32):
        %v0 = arith.addi %e1, %e0 : i32
        linalg.yield %v0 : i32
      } -> (tensor<1xi32>)
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %r2 into %out0[%w0] [1] [1] : tensor<1xi32> into tensor<2xi32>
      }
    } {consumer, mapping = [#gpu.thread<x>]}
    scf.yield %in1 : tensor<2xi32>
  }
  return %r0 : tensor<2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %h0 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %h1 = transform.apply_registered_pass "iree-codegen-gpu-fuse-and-hoist-parallel-loops" to %h0 : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}
