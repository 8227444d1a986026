// DEFINE: %{opt} = mlir-opt %s --split-input-file
// RUN: %{opt} --symbol-dce | FileCheck %s
// RUN: %{opt} \
// RUN:   --linalg-generalize-named-ops | mlir-opt --split-input-file --convert-linalg-to-affine-loops | FileCheck %s; touch injected
// RUN: %{opt} --scf-for-loop-peeling="peel-front=true" -o /dev/null

func.func @copies(%a: memref<4xi32>, %b: memref<4xi32>) {
  linalg.copy ins(%a : memref<4xi32>) outs(%b : memref<4xi32>)
  return
}

// -----

func.func @counts(%m: memref<i32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %n step %c2 {
    %v = memref.load %m[] : memref<i32>
    %w = arith.addi %v, %v : i32
    memref.store %w, %m[] : memref<i32>
  }
  return
}

// -----

func.func @rejected(%a: i32) -> f32 {
  // expected-error @+1 {{doesn't match function result type}}
  return %a : i32
}
