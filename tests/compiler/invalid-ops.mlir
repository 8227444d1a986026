// RUN: forall-opt %s --split-input-file --verify-diagnostics

func.func @region_arguments(%a: tensor<2xi8>) {
  // expected-error @below {{one block argument of each input's type}}
  iree_gpu.barrier_region ins(%a : tensor<2xi8>) {
    iree_gpu.yield
  }
  return
}

// -----

func.func @region_results() {
  // expected-error @below {{one value of each result's type}}
  %0 = iree_gpu.barrier_region {
    iree_gpu.yield
  } : tensor<2xi8>
  return
}

// -----

func.func @barrier_types(%a: tensor<2xi8>) {
  // expected-error @below {{one result of each input's type}}
  %0 = "iree_gpu.value_barrier"(%a) : (tensor<2xi8>) -> tensor<3xi8>
  return
}

// -----

func.func @shuffle_sizes(%a: tensor<2xi8>, %m: memref<4xi8>) {
  // expected-error @below {{source that does not fit}}
  %0 = iree_gpu.shuffle_tensor %a[0] [3] [1] to %m[0] [2] [1] : tensor<2xi8> -> memref<4xi8> -> tensor<2xi8>
  return
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @form(%a: !transform.any_op {transform.consumed}, %b: !transform.any_op {transform.consumed}) {
    // expected-error @below {{needs a form of}}
    %0 = transform.iree.fuse_forall %a into %b {form = "other"} : (!transform.any_op, !transform.any_op) -> !transform.any_op
    transform.yield
  }
}
