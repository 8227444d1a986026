// The two region forms of the fusion, as a pass.
// RUN: forall-opt %s --split-input-file --fuse-forall --mlir-print-local-scope | FileCheck %s --check-prefixes=CHECK,WRITE
// RUN: forall-opt %s --split-input-file --fuse-forall=form=read_region --mlir-print-local-scope | FileCheck %s --check-prefixes=CHECK,READ

// Where the counts do not divide, each worker starts at its own id.
// CHECK-LABEL: @uneven
// CHECK:       %[[BUF:.*]] = bufferization.alloc_tensor() {memory_space = #gpu.address_space<workgroup>}
// CHECK:       scf.forall (%[[W:.*]]) in (2)
// WRITE-NEXT:    %[[ALL:.*]] = iree_gpu.barrier_region ins(%[[BUF]] :
// CHECK-DAG:     %[[P:.*]] = arith.constant 3
// CHECK-DAG:     %[[C:.*]] = arith.constant 2
// CHECK:         %[[LOOP:.*]] = scf.for %[[I:.*]] = %[[W]] to %[[P]] step %[[C]] iter_args(%[[IT:.*]] =
// CHECK:           tensor.insert_slice %{{.*}} into %[[IT]][%[[I]], 0]
// CHECK:         } {unroll_loop}
// WRITE-NEXT:    iree_gpu.yield %[[LOOP]]
// WRITE:         tensor.extract_slice %[[ALL]][0, %[[W]]]
// READ-NEXT:     iree_gpu.barrier_region ins(%[[LOOP]] :
// READ-NEXT:     ^bb0(%[[ALL:.*]]: tensor
// READ-NEXT:       %[[COLUMN:.*]] = tensor.extract_slice %[[ALL]][0, %[[W]]]
// READ-NEXT:       iree_gpu.yield %[[COLUMN]]
// CHECK-NOT:   scf.forall (
func.func @uneven(%in: tensor<3x2xi8>, %out: tensor<3x2xi8>) -> tensor<3x2xi8> {
  %empty = tensor.empty() : tensor<3x2xi8>
  %rows = scf.forall (%p) in (3) shared_outs(%o = %empty) -> tensor<3x2xi8> {
    %row = tensor.extract_slice %in[%p, 0] [1, 2] [1, 1] : tensor<3x2xi8> to tensor<2xi8>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %o[%p, 0] [1, 2] [1, 1] : tensor<2xi8> into tensor<3x2xi8>
    }
  } {mapping = [#gpu.thread<x>]}
  %columns = scf.forall (%c) in (2) shared_outs(%o = %out) -> tensor<3x2xi8> {
    %column = tensor.extract_slice %rows[0, %c] [3, 1] [1, 1] : tensor<3x2xi8> to tensor<3xi8>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %o[0, %c] [3, 1] [1, 1] : tensor<3xi8> into tensor<3x2xi8>
    }
  } {mapping = [#gpu.thread<x>]}
  return %columns : tensor<3x2xi8>
}

// -----

// Where they divide, all start at zero. The reshape moves into the consumer.
// CHECK-LABEL: @dividing
// CHECK:       scf.forall (%[[W:.*]]) in (2)
// CHECK:         %[[ZERO:.*]] = arith.constant 0
// CHECK:         scf.for %[[I:.*]] = %[[ZERO]] to
// CHECK-NEXT:      %[[ID:.*]] = arith.addi %[[I]], %[[W]]
// CHECK-NEXT:      affine.delinearize_index %[[ID]] into (2, 3)
// CHECK:         tensor.collapse_shape
// CHECK-NEXT:    tensor.extract_slice
func.func @dividing(%in: tensor<2x3xi8>, %out: tensor<6xi8>) -> tensor<6xi8> {
  %empty = tensor.empty() : tensor<2x3xi8>
  %grid = scf.forall (%y, %x) in (2, 3) shared_outs(%o = %empty) -> tensor<2x3xi8> {
    %cell = tensor.extract_slice %in[%y, %x] [1, 1] [1, 1] : tensor<2x3xi8> to tensor<i8>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %cell into %o[%y, %x] [1, 1] [1, 1] : tensor<i8> into tensor<2x3xi8>
    }
  } {mapping = [#gpu.warp<y>, #gpu.warp<x>]}
  %flat = tensor.collapse_shape %grid [[0, 1]] : tensor<2x3xi8> into tensor<6xi8>
  %result = scf.forall (%c) in (2) shared_outs(%o = %out) -> tensor<6xi8> {
    %comb = tensor.extract_slice %flat[%c] [3] [2] : tensor<6xi8> to tensor<3xi8>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %comb into %o[%c] [3] [2] : tensor<3xi8> into tensor<6xi8>
    }
  } {mapping = [#gpu.warp<x>]}
  return %result : tensor<6xi8>
}

// -----

// A lane's id takes in its warp's. A negative bound means no iterations.
// CHECK-LABEL: @dynamic_into_lanes
// CHECK-SAME:    %[[N:[a-z0-9]*]]: index, %[[M:[a-z0-9]*]]: index
// CHECK:       %[[P:.*]] = arith.maxsi %[[N]],
// CHECK:       %[[WARPS:.*]] = arith.maxsi %[[M]],
// CHECK:       scf.forall (%[[W:.*]]) in (%[[M]])
// CHECK:         scf.forall (%[[L:.*]]) in (32)
// CHECK-NEXT:      %[[ID:.*]] = affine.linearize_index disjoint [%[[W]], %[[L]]] by (%[[WARPS]], 32)
// CHECK:           %[[C:.*]] = arith.muli %[[WARPS]], %c32
// CHECK:           scf.for %{{.*}} = %[[ID]] to %[[P]] step %[[C]]
func.func @dynamic_into_lanes(%n: index, %m: index, %in: tensor<32xi8>, %out: tensor<?x32xi8>) -> tensor<?x32xi8> {
  %empty = tensor.empty() : tensor<32xi8>
  %copy = scf.forall (%p) in (%n) shared_outs(%o = %empty) -> tensor<32xi8> {
    %cell = tensor.extract_slice %in[%p] [1] [1] : tensor<32xi8> to tensor<1xi8>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %cell into %o[%p] [1] [1] : tensor<1xi8> into tensor<32xi8>
    }
  } {mapping = [#gpu.thread<x>]}
  %result = scf.forall (%w) in (%m) shared_outs(%o = %out) -> tensor<?x32xi8> {
    %old = tensor.extract_slice %o[%w, 0] [1, 32] [1, 1] : tensor<?x32xi8> to tensor<32xi8>
    %new = scf.forall (%l) in (32) shared_outs(%row = %old) -> tensor<32xi8> {
      %cell = tensor.extract_slice %copy[%l] [1] [1] : tensor<32xi8> to tensor<1xi8>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %cell into %row[%l] [1] [1] : tensor<1xi8> into tensor<32xi8>
      }
    } {mapping = [#iree_gpu.lane_id<0>]}
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %o[%w, 0] [1, 32] [1, 1] : tensor<32xi8> into tensor<?x32xi8>
    }
  } {mapping = [#gpu.warp<x>]}
  return %result : tensor<?x32xi8>
}
