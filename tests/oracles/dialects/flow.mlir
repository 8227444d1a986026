// The values are worked out from each op's definition.
// RUN: split-file %s %t
// RUN: forall-fuzz run %t/defined.mlir | grep -v '^[@/]' | paste -sd ' ' | tr '[]' '()' | FileCheck %s
// RUN: %exits 2 forall-fuzz run %t/past-the-end.mlir 2>&1 | FileCheck %s --check-prefix=PAST

//--- defined.mlir
// CHECK: ((3, 4), (5, 6)) ((1, 2), (3, 4), (9, 9)) ((1, 5), (3, 4), (5, 6)) ((1, 2, 3), (4, 5, 6))
func.func @parts() -> (tensor<?x2xi8>, tensor<3x2xi8>, tensor<3x2xi8>, tensor<2x3xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9 : i8
  %rows = arith.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi8>
  %lower = "flow.tensor.slice"(%rows, %c1, %c0, %c2, %c2, %c2) <{operandSegmentSizes = array<i32: 1, 0, 2, 2, 1>}>
      : (tensor<3x2xi8>, index, index, index, index, index) -> tensor<?x2xi8>
  %nines = "flow.tensor.splat"(%nine, %c1) : (i8, index) -> tensor<?x2xi8>
  %updated = "flow.tensor.update"(%rows, %c2, %c0, %nines, %c1) <{operandSegmentSizes = array<i32: 1, 0, 2, 1, 1>}>
      : (tensor<3x2xi8>, index, index, tensor<?x2xi8>, index) -> tensor<3x2xi8>
  %five = "flow.tensor.load"(%lower, %c2, %c1, %c0) <{operandSegmentSizes = array<i32: 1, 1, 2>}>
      : (tensor<?x2xi8>, index, index, index) -> i8
  %stored = "flow.tensor.store"(%five, %rows, %c0, %c1) <{operandSegmentSizes = array<i32: 1, 1, 0, 2>}>
      : (i8, tensor<3x2xi8>, index, index) -> tensor<3x2xi8>
  // The update and the store have left their operand as it was.
  %wide = "flow.tensor.reshape"(%rows) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (tensor<3x2xi8>) -> tensor<2x3xi8>
  return %lower, %updated, %stored, %wide : tensor<?x2xi8>, tensor<3x2xi8>, tensor<3x2xi8>, tensor<2x3xi8>
}

//--- past-the-end.mlir
// PAST: 'flow.tensor.slice' is out of bounds
func.func @tail() -> tensor<2xi8> {
  %c2 = arith.constant 2 : index
  %line = arith.constant dense<[1, 2, 3]> : tensor<3xi8>
  %tail = "flow.tensor.slice"(%line, %c2, %c2) <{operandSegmentSizes = array<i32: 1, 0, 1, 1, 0>}>
      : (tensor<3xi8>, index, index) -> tensor<2xi8>
  return %tail : tensor<2xi8>
}
