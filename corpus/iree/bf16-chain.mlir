// RUN: iree-opt %s --iree-convert-bf16-arith-to-f32
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%x: vector<16xbf16>, %y: vector<16xbf16>, %z: vector<16xbf16>) -> vector<16xbf16> {
  %xy = arith.mulf %x, %y : vector<16xbf16>
  %xyz = arith.mulf %xy, %z : vector<16xbf16>
  return %xyz : vector<16xbf16>
}
