// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-forall-to-for))'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%a: tensor<2xi32>, %b: tensor<2xi32>, %x: tensor<1xi32>, %y: tensor<1xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %r:2 = scf.forall (%i) in (2) shared_outs(%first = %a, %second = %b) -> (tensor<2xi32>, tensor<2xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %y into %second[%i] [1] [1] : tensor<1xi32> into tensor<2xi32>
      tensor.parallel_insert_slice %x into %first[%i] [1] [1] : tensor<1xi32> into tensor<2xi32>
    }
  }
  return %r#0, %r#1 : tensor<2xi32>, tensor<2xi32>
}
