// RUN: forall-fuzz run %s | grep -v '^[@/]' | paste -sd ' ' | FileCheck %s

func.func @factorial(%n: index) -> index {
  %one = arith.constant 1 : index
  cf.br ^test(%n, %one : index, index)
^test(%left: index, %product: index):
  %done = arith.cmpi sle, %left, %one : index
  cf.cond_br %done, ^exit, ^step
^step:
  %less = arith.subi %left, %one : index
  %more = arith.muli %product, %left : index
  cf.br ^test(%less, %more : index, index)
^exit:
  return %product : index
}

// CHECK: 24 2 1 16 6 2
func.func @scf() -> (index, index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c9 = arith.constant 9 : index
  %call = func.call @factorial(%c4) : (index) -> index
  %swapped:2 = scf.for %i = %c0 to %c9 step %c4 iter_args(%a = %c1, %b = %c2) -> (index, index) {
    scf.yield %b, %a : index, index
  }
  %doubled = scf.while (%x = %c1) : (index) -> index {
    %small = arith.cmpi slt, %x, %c9 : index
    scf.condition(%small) %x : index
  } do {
  ^bb0(%x: index):
    %twice = arith.addi %x, %x : index
    scf.yield %twice : index
  }
  %sum = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init(%c0) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %both = arith.addi %a, %b : index
      scf.reduce.return %both : index
    }
  }
  %picked = scf.index_switch %c4 -> index
  case 4 { scf.yield %c2 : index }
  default { scf.yield %c9 : index }
  return %call, %swapped#0, %swapped#1, %doubled, %sum, %picked : index, index, index, index, index, index
}

// CHECK-SAME: -3 2 -2 1 1 2 13 [0, 7, 2, 7]
func.func @affine() -> (index, index, index, index, index, index, index, memref<4xindex>) {
  %x = arith.constant -7 : index
  %c7 = arith.constant 7 : index
  %c11 = arith.constant 11 : index
  %floor = affine.apply affine_map<(d) -> (d floordiv 3)>(%x)
  %mod = affine.apply affine_map<(d) -> (d mod 3)>(%x)
  %max = affine.max affine_map<(d) -> (d, d ceildiv 3)>(%x)
  %parts:3 = affine.delinearize_index %c11 into (2, 2, 3) : index, index, index
  %whole = affine.linearize_index [%parts#0, %parts#1, %parts#2] by (4, 2) : index
  %next = arith.addi %whole, %parts#0 : index
  %m = memref.alloc() : memref<4xindex>
  affine.for %i = 0 to 4 {
    %value = affine.if affine_set<(i) : (i mod 2 == 0)>(%i) -> index {
      affine.yield %i : index
    } else {
      affine.yield %c7 : index
    }
    affine.store %value, %m[%i] : memref<4xindex>
  }
  return %floor, %mod, %max, %parts#0, %parts#1, %parts#2, %next, %m : index, index, index, index, index, index, index, memref<4xindex>
}
