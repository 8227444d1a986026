// RUN: mlir-opt %s --test-linalg-transform-patterns=test-decompose-winograd-ops
// RUN: mlir-opt %s --transform-interpreter
func.func @f(%filter: tensor<2xFILTERx1xf32>, %image: tensor<1xTILEx2xf32>, %tiles: tensor<TILEx1x1x1x2xf32>, %out: tensor<1xOUTx2xf32>)
    -> (tensor<TILEx1x2xf32>, tensor<TILEx1x1x1x2xf32>, tensor<1xOUTx2xf32>) {
  %empty = tensor.empty() : tensor<TILEx1x2xf32>
  %0 = linalg.winograd_filter_transform fmr(FMR) ins(%filter : tensor<2xFILTERx1xf32>) outs(%empty : tensor<TILEx1x2xf32>) -> tensor<TILEx1x2xf32>
  %1 = linalg.winograd_input_transform fmr(FMR) ins(%image : tensor<1xTILEx2xf32>) outs(%tiles : tensor<TILEx1x1x1x2xf32>) -> tensor<TILEx1x1x1x2xf32>
  %2 = linalg.winograd_output_transform fmr(FMR) ins(%tiles : tensor<TILEx1x1x1x2xf32>) outs(%out : tensor<1xOUTx2xf32>) -> tensor<1xOUTx2xf32>
  return %0, %1, %2 : tensor<TILEx1x2xf32>, tensor<TILEx1x1x1x2xf32>, tensor<1xOUTx2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.winograd_filter_transform"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiled, %loop = transform.structured.tile_using_for %op tile_sizes [1, 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
