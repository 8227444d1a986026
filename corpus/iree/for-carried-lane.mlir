// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-canonicalize-scf-for))'
// FORMAT: 1
// EXPECT: mismatch
// ARGS: _, 2
func.func @f(%start: vector<3xi32>, %end: index) -> i32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %last = scf.for %i = %c2 to %end step %c1 iter_args(%lanes = %start) -> vector<3xi32> {
    %picked = vector.extract %lanes[2] : i32 from vector<3xi32>
    %square = arith.muli %picked, %picked : i32
    %spread = vector.broadcast %square : i32 to vector<3xi32>
    scf.yield %spread : vector<3xi32>
  }
  %r = vector.extract %last[1] : i32 from vector<3xi32>
  return %r : i32
}
