// RUN: mlir-opt %s --pass-pipeline='builtin.module(one-shot-bufferize{bufferize-function-boundaries=true})'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%x: tensor<2xi32>, %a: tensor<2xi32>, %b: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %0:2 = scf.forall (%i) in (2) shared_outs(%first = %a, %second = %b) -> (tensor<2xi32>, tensor<2xi32>) {
    %new = tensor.extract_slice %x[%i] [1] [1] : tensor<2xi32> to tensor<1xi32>
    %old = tensor.extract_slice %first[%i] [1] [1] : tensor<2xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %first[%i] [1] [1] : tensor<1xi32> into tensor<2xi32>
      tensor.parallel_insert_slice %old into %second[%i] [1] [1] : tensor<1xi32> into tensor<2xi32>
    }
  }
  return %0#0, %0#1 : tensor<2xi32>, tensor<2xi32>
}
