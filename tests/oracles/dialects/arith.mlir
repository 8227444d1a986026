// RUN: forall-fuzz run %s | grep -v '^[@/]' | paste -sd ' ' | FileCheck %s

// CHECK: -128 -3 -1 -3 -4 124 62 -2 249 0 1 ?
func.func @integers() -> (i8, i8, i8, i8, i8, i8, i8, i8, i32, i1, i1, i8) {
  %max = arith.constant 127 : i8
  %a = arith.constant -7 : i8
  %one = arith.constant 1 : i8
  %two = arith.constant 2 : i8
  %eight = arith.constant 8 : i8
  %0 = arith.addi %max, %one : i8
  %1 = arith.divsi %a, %two : i8
  %2 = arith.remsi %a, %two : i8
  %3 = arith.ceildivsi %a, %two : i8
  %4 = arith.floordivsi %a, %two : i8
  %5 = arith.divui %a, %two : i8
  %6 = arith.shrui %a, %two : i8
  %7 = arith.shrsi %a, %two : i8
  %8 = arith.extui %a : i8 to i32
  %9 = arith.cmpi ult, %a, %two : i8
  %10 = arith.cmpi slt, %a, %two : i8
  %11 = arith.shli %a, %eight : i8
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11 : i8, i8, i8, i8, i8, i8, i8, i8, i32, i1, i1, i8
}

// CHECK-SAME: 256 nan 2.5 0 1 1 -2 1075838976 -0
func.func @floats() -> (bf16, f32, f32, i1, i1, i1, i32, i32, f32) {
  %big = arith.constant 256.0 : bf16
  %one = arith.constant 1.0 : bf16
  %x = arith.constant 2.5 : f32
  %zero = arith.constant 0.0 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %minus = arith.negf %x : f32
  %minus_zero = arith.negf %zero : f32
  %0 = arith.addf %big, %one : bf16
  %1 = arith.maximumf %x, %nan : f32
  %2 = arith.maxnumf %x, %nan : f32
  %3 = arith.cmpf one, %x, %nan : f32
  %4 = arith.cmpf ult, %x, %nan : f32
  %5 = arith.cmpf uge, %x, %minus : f32
  %6 = arith.fptosi %minus : f32 to i32
  %7 = arith.bitcast %x : f32 to i32
  %8 = arith.minimumf %zero, %minus_zero : f32
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : bf16, f32, f32, i1, i1, i1, i32, i32, f32
}

// CHECK-SAME: -112 1 1 3 5 -13 2 3 [4, 9]
func.func @extended_index_and_math() -> (i8, i1, i1, index, i8, i8, f32, f32, tensor<2xi8>) {
  %a = arith.constant 200 : i8
  %five = arith.constant 5 : i8
  %sum, %carry = arith.addui_extended %a, %a : i8, i1
  %seven = index.constant 7
  %three = index.constant 3
  %greater = index.cmp sgt(%seven, %three)
  %quotient = index.ceildivs %seven, %three
  %zeros = math.ctlz %five : i8
  %cube = arith.constant 3 : i8
  %power = math.ipowi %cube, %five : i8
  %x = arith.constant 2.5 : f32
  %nine = arith.constant 9.0 : f32
  %even = math.roundeven %x : f32
  %root = math.sqrt %nine : f32
  %list = arith.constant dense<[2, 3]> : tensor<2xi8>
  %squares = arith.muli %list, %list : tensor<2xi8>
  return %sum, %carry, %greater, %quotient, %zeros, %power, %even, %root, %squares : i8, i1, i1, index, i8, i8, f32, f32, tensor<2xi8>
}
