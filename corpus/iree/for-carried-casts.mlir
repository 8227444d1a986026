// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-canonicalize-scf-for))'
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%start: vector<3x1xi32>, %later: vector<3xi32>) -> vector<3xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %r:2 = scf.for %i = %c0 to %c5 step %c1 iter_args(%square = %start, %input = %start) -> (vector<3x1xi32>, vector<3x1xi32>) {
    %flat = vector.shape_cast %input : vector<3x1xi32> to vector<3xi32>
    %product = arith.muli %flat, %flat : vector<3xi32>
    %next_square = vector.shape_cast %product : vector<3xi32> to vector<3x1xi32>
    %next_input = vector.shape_cast %later : vector<3xi32> to vector<3x1xi32>
    scf.yield %next_square, %next_input : vector<3x1xi32>, vector<3x1xi32>
  }
  %out = vector.shape_cast %r#0 : vector<3x1xi32> to vector<3xi32>
  return %out : vector<3xi32>
}
