// RUN: forall-opt %corpus/pairs/uneven-counts.mlir --fuse-forall --lower-forall-to-gpu | FileCheck %s --check-prefix=STATIC --implicit-check-not=memref.alloc
// STATIC:      gpu.launch {{.*}} workgroup(%{{.*}} : memref<12x8xi32, #gpu.address_space<workgroup>>)
// STATIC:        gpu.barrier
// STATIC:        linalg.mul
// STATIC:        gpu.barrier
// STATIC:        linalg.add
// STATIC:      gpu.terminator

// A buffer of dynamic size is a view of the dynamic shared memory, and the block
// is as large as the loop's dynamic bound.
// RUN: forall-opt %s --lower-forall-to-gpu | FileCheck %s --implicit-check-not=memref.alloc
// CHECK:       func.func @f(%[[N:[a-z0-9]*]]: index
// CHECK:         %[[COUNT:.*]] = arith.maxsi %[[N]]
// CHECK:         %[[THREADS:.*]] = arith.maxui {{.*}}%[[COUNT]]
// CHECK:         gpu.launch {{.*}} = %[[THREADS]], {{.*}} dynamic_shared_memory_size
// CHECK:           %[[POOL:.*]] = gpu.dynamic_shared_memory
// CHECK:           memref.view %[[POOL]]
// CHECK:           gpu.barrier
func.func @f(%n: index, %out: tensor<?xi32>) -> tensor<?xi32> {
  %buffer = bufferization.alloc_tensor(%n) {memory_space = #gpu.address_space<workgroup>} : tensor<?xi32>
  %result = scf.forall (%i) in (%n) shared_outs(%o = %out) -> tensor<?xi32> {
    %value = arith.index_cast %i : index to i32
    %written = tensor.insert %value into %buffer[%i] : tensor<?xi32>
    %all = iree_gpu.value_barrier %written : tensor<?xi32>
    %first = tensor.extract_slice %all[0] [1] [1] : tensor<?xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %first into %o[%i] [1] [1] : tensor<1xi32> into tensor<?xi32>
    }
  } {mapping = [#gpu.thread<x>]}
  return %result : tensor<?xi32>
}
