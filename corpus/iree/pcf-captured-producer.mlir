// RUN: iree-opt %s --pass-pipeline='builtin.module(iree-pcf-fuse-consumers)'
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%a: tensor<2xi32>, %b: tensor<2xi32>, %tile: tensor<1xi32>) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %p = pcf.loop scope(#pcf.sequential) count(%c2) execute(%out = %a)[%i: index]
      : (!pcf.sref<2xi32, sync(#pcf.sequential)>) -> (tensor<2xi32>) {
    pcf.write_slice %tile into %out[%i] [1] [1] : tensor<1xi32> into !pcf.sref<2xi32, sync(#pcf.sequential)>
    pcf.return
  }
  %r = linalg.map ins(%p : tensor<2xi32>) outs(%b : tensor<2xi32>) (%x: i32, %old: i32) {
    %head = tensor.extract %p[%c0] : tensor<2xi32>
    %sum = arith.addi %x, %head : i32
    linalg.yield %sum : i32
  }
  return %r : tensor<2xi32>
}
