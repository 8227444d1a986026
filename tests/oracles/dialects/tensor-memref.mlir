// RUN: forall-fuzz run %s | grep -v '^[@/]' | paste -sd ' ' | tr '[]' '()' | FileCheck %s

// A tensor keeps its value when another is made from it.
// CHECK: (1, 3) (1, 9, 3) (1, 2, 3) (0, 1, 2, 3, 4) (1, 3, 1, 2, 3) (9, 9) (0, 1)
func.func @tensor() -> (tensor<2xindex>, tensor<3xindex>, tensor<3xindex>, tensor<5xindex>, tensor<5xindex>, tensor<?xindex>, tensor<?xindex>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c9 = arith.constant 9 : index
  %a = arith.constant dense<[1, 2, 3]> : tensor<3xindex>
  %ends = tensor.extract_slice %a[0] [2] [2] : tensor<3xindex> to tensor<2xindex>
  %changed = tensor.insert %c9 into %a[%c1] : tensor<3xindex>
  %padded = tensor.pad %a low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<3xindex> to tensor<5xindex>
  %joined = tensor.concat dim(0) %ends, %a : (tensor<2xindex>, tensor<3xindex>) -> tensor<5xindex>
  %splat = tensor.splat %c9[%c2] : tensor<?xindex>
  %counted = tensor.generate %c2 {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  return %ends, %changed, %a, %padded, %joined, %splat, %counted : tensor<2xindex>, tensor<3xindex>, tensor<3xindex>, tensor<5xindex>, tensor<5xindex>, tensor<?xindex>, tensor<?xindex>
}

memref.global constant @table : memref<2x3xi8> = dense<[[1, 2, 3], [4, 5, 6]]>

// Views of a memref all see a store, but an update of a tensor changes no memref.
// CHECK-SAME: (1, 2, 3, 4, 9, 6) ((1, 4), (2, 9), (3, 6)) (2, 9) 1 3 (2, 4) (1, 9, 3, 4, 9, 6)
func.func @memref() -> (memref<6xi8>, memref<3x2xi8, strided<[1, 3]>>, memref<2xi8, strided<[3], offset: 1>>, index, index, memref<2xi8, strided<[2], offset: 1>>, tensor<6xi8>) {
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i8
  %table = memref.get_global @table : memref<2x3xi8>
  %m = memref.alloc() : memref<2x3xi8>
  memref.copy %table, %m : memref<2x3xi8> to memref<2x3xi8>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x3xi8> into memref<6xi8>
  %view = bufferization.to_tensor %flat : memref<6xi8> to tensor<6xi8>
  %turned = memref.transpose %m (i, j) -> (j, i) : memref<2x3xi8> to memref<3x2xi8, strided<[1, 3]>>
  %column = memref.subview %m[0, 1] [2, 1] [1, 1] : memref<2x3xi8> to memref<2xi8, strided<[3], offset: 1>>
  memref.store %nine, %column[%c1] : memref<2xi8, strided<[3], offset: 1>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %column : memref<2xi8, strided<[3], offset: 1>> -> memref<i8>, index, index, index
  %odd = memref.reinterpret_cast %base to offset: [1], sizes: [2], strides: [2] : memref<i8> to memref<2xi8, strided<[2], offset: 1>>
  %changed = tensor.insert %nine into %view[%c1] : tensor<6xi8>
  return %flat, %turned, %column, %offset, %stride, %odd, %changed : memref<6xi8>, memref<3x2xi8, strided<[1, 3]>>, memref<2xi8, strided<[3], offset: 1>>, index, index, memref<2xi8, strided<[2], offset: 1>>, tensor<6xi8>
}

// CHECK-SAME: (11, 13, 15) ((1, 2), (3, 0)) (1, 2, 3) (0.5, 0.5)
func.func @linalg() -> (tensor<3xi8>, tensor<2x2xi8>, tensor<3xi8>, tensor<2xf32>) {
  %zero = arith.constant 0 : i8
  %a = arith.constant dense<[1, 2, 3]> : tensor<3xi8>
  %b = arith.constant dense<[10, 11, 12]> : tensor<3xi8>
  %list = tensor.empty() : tensor<3xi8>
  %tiles = tensor.empty() : tensor<2x2xi8>
  %sum = linalg.map { arith.addi } ins(%a, %b : tensor<3xi8>, tensor<3xi8>) outs(%list : tensor<3xi8>)
  %packed = linalg.pack %a padding_value(%zero : i8) inner_dims_pos = [0] inner_tiles = [2] into %tiles : tensor<3xi8> -> tensor<2x2xi8>
  %back = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [2] into %list : tensor<2x2xi8> -> tensor<3xi8>
  %large = arith.constant dense<500.0> : tensor<2xf32>
  %shares = linalg.softmax dimension(0) ins(%large : tensor<2xf32>) outs(%large : tensor<2xf32>) -> tensor<2xf32>
  return %sum, %packed, %back, %shares : tensor<3xi8>, tensor<2x2xi8>, tensor<3xi8>, tensor<2xf32>
}
