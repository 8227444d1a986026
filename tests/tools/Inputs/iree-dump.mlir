// -----// IR Dump After One (one) //----- //
func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.negf {lowering_config = #iree_gpu.derived_thread_config} ins(%a : tensor<4xf32>) outs(%b : tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----// IR Dump After Two (two) //----- //
func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %kept = iree_codegen.fusion_barrier %a : tensor<4xf32>
  %0 = scf.forall (%i, %j) in (1, 2) shared_outs(%o = %b) -> tensor<4xf32> {
    %in = tensor.extract_slice %kept[%j] [2] [2] : tensor<4xf32> to tensor<2xf32>
    %hinted = iree_codegen.swizzle_hint %in[#iree_codegen.rotate_rows<64, 4>] : tensor<2xf32>
    %init = tensor.empty() : tensor<2xf32>
    %out = linalg.negf ins(%hinted : tensor<2xf32>) outs(%init : tensor<2xf32>) -> tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %out into %o[%j] [2] [2] : tensor<2xf32> into tensor<4xf32>
    }
  } {mapping = [#iree_codegen.workgroup_mapping<z:1>, #iree_codegen.workgroup_mapping<x>]}
  return %0 : tensor<4xf32>
}

// -----// IR Dump After Three (three) //----- //
func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  return %a : tensor<4xf32>
}
