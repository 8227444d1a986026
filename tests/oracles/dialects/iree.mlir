// The values are worked out from each op's definition.
// RUN: forall-fuzz run %s | grep -v '^[@/]' | paste -sd ' ' | tr '[]' '()' | FileCheck %s

// CHECK: ((5, 6), (1, 2)) ((6, 8), (3, 4), (6, 8)) (1, 3, 6) 6 (10, 11, 13) 13 7 11
func.func @indexed() -> (tensor<2x2xi8>, tensor<3x2xi8>, tensor<3xi8>, tensor<i8>, tensor<3xi8>, tensor<i8>, tensor<i8>, tensor<i32>) {
  %rows = arith.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi8>
  %at = arith.constant dense<[2, 0]> : tensor<2xi32>
  %two = tensor.empty() : tensor<2x2xi8>
  %picked = "iree_linalg_ext.gather"(%rows, %at, %two) <{dimension_map = array<i64: 0>}> : (tensor<3x2xi8>, tensor<2xi32>, tensor<2x2xi8>) -> tensor<2x2xi8>
  %back = arith.constant dense<[0, 2]> : tensor<2xi32>
  %added = "iree_linalg_ext.scatter"(%picked, %back, %rows) <{dimension_map = array<i64: 0>, unique_indices = true}> ({
  ^bb0(%new: i8, %old: i8):
    %sum = arith.addi %new, %old : i8
    "iree_linalg_ext.yield"(%sum) : (i8) -> ()
  }) : (tensor<2x2xi8>, tensor<2xi32>, tensor<3x2xi8>) -> tensor<3x2xi8>
  %line = arith.constant dense<[1, 2, 3]> : tensor<3xi8>
  %ten = arith.constant dense<10> : tensor<i8>
  %with:2 = "iree_linalg_ext.scan"(%line, %line, %ten) <{dimension = 0 : i64, inclusive = true}> ({
  ^bb0(%a: i8, %b: i8):
    %sum = arith.addi %a, %b : i8
    "iree_linalg_ext.yield"(%sum) : (i8) -> ()
  }) : (tensor<3xi8>, tensor<3xi8>, tensor<i8>) -> (tensor<3xi8>, tensor<i8>)
  %without:2 = "iree_linalg_ext.scan"(%line, %line, %ten) <{dimension = 0 : i64, inclusive = false}> ({
  ^bb0(%a: i8, %b: i8):
    %sum = arith.addi %a, %b : i8
    "iree_linalg_ext.yield"(%sum) : (i8) -> ()
  }) : (tensor<3xi8>, tensor<3xi8>, tensor<i8>) -> (tensor<3xi8>, tensor<i8>)
  %tied = arith.constant dense<[2, 7, 7]> : tensor<3xi8>
  %least = arith.constant dense<0> : tensor<i8>
  %none = arith.constant dense<-1> : tensor<i32>
  %base = arith.constant 10 : index
  %best:2 = "iree_linalg_ext.arg_compare"(%tied, %least, %none, %base) <{dimension = 0 : i64, operandSegmentSizes = array<i32: 1, 0, 1, 1, 1>}> ({
  ^bb0(%a: i8, %b: i8):
    %wins = arith.cmpi sgt, %a, %b : i8
    "iree_linalg_ext.yield"(%wins) : (i1) -> ()
  }) : (tensor<3xi8>, tensor<i8>, tensor<i32>, index) -> (tensor<i8>, tensor<i32>)
  return %picked, %added, %with#0, %with#1, %without#0, %without#1, %best#0, %best#1
      : tensor<2x2xi8>, tensor<3x2xi8>, tensor<3xi8>, tensor<i8>, tensor<3xi8>, tensor<i8>, tensor<i8>, tensor<i32>
}

// CHECK-SAME: (3, 2, 3) (2, 3, 9) (513, 1027) ((1, 2), (2, 3)) (3, 1)
func.func @mapped() -> (tensor<3xi8>, tensor<3xi8>, tensor<2xi16>, tensor<2x2xi8>, vector<2xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9 : i8
  %line = arith.constant dense<[1, 2, 3]> : tensor<3xi8>
  %turned = "iree_linalg_ext.map_store"(%line, %line) ({
  ^bb0(%i: index):
    %to = arith.subi %c2, %i : index
    %is = arith.cmpi ne, %i, %c0 : index
    "iree_linalg_ext.yield"(%to, %is) : (index, i1) -> ()
  }) : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  %moved = "iree_linalg_ext.map_load"(%line, %line) ({
  ^bb0(%i: index):
    %from = arith.addi %i, %c1 : index
    "iree_linalg_ext.yield"(%from, %nine) : (index, i8) -> ()
  }) : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  %bytes = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi8>
  %words = "iree_tensor_ext.bitcast"(%bytes) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (tensor<4xi8>) -> tensor<2xi16>
  %square = tensor.empty() : tensor<2x2xi8>
  %windows = "iree_linalg_ext.im2col"(%line, %square) <{batch_pos = array<i64>, m_pos = array<i64: 0>, k_pos = array<i64>,
      strides = array<i64: 1>, dilations = array<i64: 1>, static_kernel_size = array<i64: 2>, static_offsets = array<i64: 0, 0>,
      static_output_sizes = [array<i64: 2>, array<i64: 2>], input_k_perm = array<i64: 0>, output_perm = array<i64: 0, 1>,
      static_input_pad_low = array<i64>, static_input_pad_high = array<i64>, static_output_pad_low = array<i64>, static_output_pad_high = array<i64>,
      operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> : (tensor<3xi8>, tensor<2x2xi8>) -> tensor<2x2xi8>
  %at = arith.constant dense<[2, 0]> : vector<2xindex>
  %read = "iree_vector_ext.transfer_gather"(%line, %c0, %at, %nine) <{indexing_maps = [affine_map<(i)[s] -> (s)>, affine_map<(i)[s] -> (i)>],
      operandSegmentSizes = array<i32: 1, 1, 1, 1, 0>}> : (tensor<3xi8>, index, vector<2xindex>, i8) -> vector<2xi8>
  return %turned, %moved, %words, %windows, %read : tensor<3xi8>, tensor<3xi8>, tensor<2xi16>, tensor<2x2xi8>, vector<2xi8>
}

// Two equal scores give the mean of their values. The third key is masked out.
// CHECK-SAME: ((3))
func.func @attention() -> tensor<1x1xf32> {
  %q = arith.constant dense<1.0> : tensor<1x1xf32>
  %k = arith.constant dense<[[5.0], [5.0], [9.0]]> : tensor<3x1xf32>
  %v = arith.constant dense<[[2.0], [4.0], [100.0]]> : tensor<3x1xf32>
  %mask = arith.constant dense<[[true, true, false]]> : tensor<1x3xi1>
  %scale = arith.constant 0.5 : f32
  %out = "iree_linalg_ext.attention"(%q, %k, %v, %scale, %mask, %q) <{indexing_maps = [affine_map<(m, f, k, n) -> (m, f)>, affine_map<(m, f, k, n) -> (k, f)>,
      affine_map<(m, f, k, n) -> (k, n)>, affine_map<(m, f, k, n) -> ()>, affine_map<(m, f, k, n) -> (m, k)>, affine_map<(m, f, k, n) -> (m, n)>]}> ({
  ^bb0(%score: f32):
    "iree_linalg_ext.yield"(%score) : (f32) -> ()
  }) : (tensor<1x1xf32>, tensor<3x1xf32>, tensor<3x1xf32>, f32, tensor<1x3xi1>, tensor<1x1xf32>) -> tensor<1x1xf32>
  return %out : tensor<1x1xf32>
}

// Each of three workgroups stores the global times its id.
// CHECK-SAME: (0, 7, 14)
"util.global"() <{sym_name = "factor", type = index, initial_value = 7 : index}> : () -> ()
"util.func"() <{sym_name = "dispatch", function_type = () -> tensor<3xindex>}> ({
  %c3 = arith.constant 3 : index
  %factor = "util.global.load"() <{global = @factor}> : () -> index
  %all = "flow.dispatch.workgroups"(%c3, %factor) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>}> ({
  ^bb0(%f: index, %out: !iree_tensor_ext.dispatch.tensor<writeonly:tensor<3xindex>>):
    %id = "flow.dispatch.workgroup.id"() <{dimension = 0 : index}> : () -> index
    %product = arith.muli %id, %f : index
    %one = tensor.from_elements %product : tensor<1xindex>
    "iree_tensor_ext.dispatch.tensor.store"(%one, %out, %id) <{operandSegmentSizes = array<i32: 1, 1, 0, 1, 0, 0>,
        static_offsets = array<i64: -9223372036854775808>, static_sizes = array<i64: 1>, static_strides = array<i64: 1>}>
        : (tensor<1xindex>, !iree_tensor_ext.dispatch.tensor<writeonly:tensor<3xindex>>, index) -> ()
    "flow.return"() : () -> ()
  }, {
  ^bb0(%n: index):
    %c1 = arith.constant 1 : index
    "flow.return"(%n, %c1, %c1) : (index, index, index) -> ()
  }) : (index, index) -> tensor<3xindex>
  "util.return"(%all) : (tensor<3xindex>) -> ()
}) : () -> ()

// CHECK-SAME: (1, 3, 6) (10, 11, 13) 13 (0, 1, 2, 3)
func.func @vectors() -> (vector<3xi8>, vector<3xi8>, vector<i8>, vector<[2]xindex>) {
  %line = arith.constant dense<[1, 2, 3]> : vector<3xi8>
  %ten = arith.constant dense<10> : vector<i8>
  %with:2 = vector.scan <add>, %line, %ten {inclusive = true, reduction_dim = 0 : i64} : vector<3xi8>, vector<i8>
  %without:2 = vector.scan <add>, %line, %ten {inclusive = false, reduction_dim = 0 : i64} : vector<3xi8>, vector<i8>
  %steps = vector.step : vector<[2]xindex>
  return %with#0, %without#0, %without#1, %steps : vector<3xi8>, vector<3xi8>, vector<i8>, vector<[2]xindex>
}
