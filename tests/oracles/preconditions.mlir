// Sizes that a step rules out, such as a vector smaller than its op, are the fault of the case.
// RUN: forall-fuzz check --expect %s
// RUN: forall-fuzz check --expect %s --pass-pipeline transform-interpreter,canonicalize

// EXPECT: bad-input
// ARGS: 5
func.func @too_long(%t: tensor<?xi32>) -> tensor<?xi32> {
  %sum = linalg.add ins(%t, %t : tensor<?xi32>, tensor<?xi32>) outs(%t : tensor<?xi32>) -> tensor<?xi32>
  return %sum : tensor<?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %op vector_sizes [4] : !transform.any_op
    transform.yield
  }
}

// -----

// EXPECT: bad-input
func.func @any_length(%t: tensor<?xi32>) -> tensor<?xi32> {
  %sum = linalg.add ins(%t, %t : tensor<?xi32>, tensor<?xi32>) outs(%t : tensor<?xi32>) -> tensor<?xi32>
  return %sum : tensor<?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %op vector_sizes [4] : !transform.any_op
    transform.yield
  }
}

// -----

// EXPECT: pass
// ARGS: 4
func.func @fits(%t: tensor<?xi32>) -> tensor<?xi32> {
  %sum = linalg.add ins(%t, %t : tensor<?xi32>, tensor<?xi32>) outs(%t : tensor<?xi32>) -> tensor<?xi32>
  return %sum : tensor<?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %op vector_sizes [4] : !transform.any_op
    transform.yield
  }
}

// -----

// EXPECT: bad-input
// ARGS: 5
func.func @longer_than_its_padding(%t: tensor<?xi32>) -> tensor<?xi32> {
  %0 = linalg.add ins(%t, %t : tensor<?xi32>, tensor<?xi32>) outs(%t : tensor<?xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    %0:2 = transform.structured.pad_tiling_interface %op to padding_sizes [4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// EXPECT: pass
// ARGS: 3
func.func @padded(%t: tensor<?xi32>) -> tensor<?xi32> {
  %0 = linalg.add ins(%t, %t : tensor<?xi32>, tensor<?xi32>) outs(%t : tensor<?xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    %0:2 = transform.structured.pad_tiling_interface %op to padding_sizes [4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// EXPECT: bad-input
// ARGS: 5
func.func @odd(%t: tensor<?xi32>) -> tensor<?xi32> {
  %0 = linalg.add ins(%t, %t : tensor<?xi32>, tensor<?xi32>) outs(%t : tensor<?xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    %0:3 = transform.structured.multitile_sizes %op {dimension = 0, divisor = 2, target_size = 4} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// EXPECT: pass
// ARGS: 6
func.func @even(%t: tensor<?xi32>) -> tensor<?xi32> {
  %0 = linalg.add ins(%t, %t : tensor<?xi32>, tensor<?xi32>) outs(%t : tensor<?xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    %0:3 = transform.structured.multitile_sizes %op {dimension = 0, divisor = 2, target_size = 4} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// EXPECT: bad-input
// ARGS: 2x3x3x2, 6x6x2x2
func.func @dynamic_winograd(%f: tensor<2x3x3x?xf32>, %o: tensor<6x6x?x2xf32>) -> tensor<6x6x?x2xf32> {
  %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%f : tensor<2x3x3x?xf32>) outs(%o : tensor<6x6x?x2xf32>) -> tensor<6x6x?x2xf32>
  return %0 : tensor<6x6x?x2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.winograd_filter_transform"]} in %root : (!transform.any_op) -> !transform.any_op
    %0 = transform.structured.decompose_winograd_op %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// EXPECT: pass
// ARGS: _, _
func.func @static_winograd(%f: tensor<2x3x3x2xf32>, %o: tensor<6x6x2x2xf32>) -> tensor<6x6x2x2xf32> {
  %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%f : tensor<2x3x3x2xf32>) outs(%o : tensor<6x6x2x2xf32>) -> tensor<6x6x2x2xf32>
  return %0 : tensor<6x6x2x2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.winograd_filter_transform"]} in %root : (!transform.any_op) -> !transform.any_op
    %0 = transform.structured.decompose_winograd_op %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// EXPECT: bad-input
// ARGS: 2x3x3x3, 6x6x2x2
func.func @channels_differ(%f: tensor<2x3x3x?xf32>, %o: tensor<6x6x?x2xf32>) -> tensor<6x6x?x2xf32> {
  %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%f : tensor<2x3x3x?xf32>) outs(%o : tensor<6x6x?x2xf32>) -> tensor<6x6x?x2xf32>
  return %0 : tensor<6x6x?x2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.winograd_filter_transform"]} in %root : (!transform.any_op) -> !transform.any_op
    %0:2 = transform.structured.tile_using_for %op tile_sizes [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// EXPECT: pass
// ARGS: 2x3x3x2, 6x6x2x2
func.func @channels_agree(%f: tensor<2x3x3x?xf32>, %o: tensor<6x6x?x2xf32>) -> tensor<6x6x?x2xf32> {
  %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%f : tensor<2x3x3x?xf32>) outs(%o : tensor<6x6x?x2xf32>) -> tensor<6x6x?x2xf32>
  return %0 : tensor<6x6x?x2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.winograd_filter_transform"]} in %root : (!transform.any_op) -> !transform.any_op
    %0:2 = transform.structured.tile_using_for %op tile_sizes [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
