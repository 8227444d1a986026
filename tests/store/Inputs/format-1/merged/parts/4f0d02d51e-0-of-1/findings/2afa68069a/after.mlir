module {
  func.func @f(%arg0: tensor<1xi32>, %arg1: tensor<1xi32>) -> tensor<1xi32> {
    %0 = bufferization.alloc_tensor() {memory_space = #gpu.address_space<workgroup>} : tensor<1xi32>
    %1 = scf.forall (%arg2) in (1) shared_outs(%arg3 = %arg0) -> (tensor<1xi32>) {
      %2 = iree_gpu.barrier_region ins(%0 : tensor<1xi32>) {
      ^bb0(%arg4: tensor<1xi32>):
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %c1_0 = arith.constant 1 : index
        %c1_1 = arith.constant 1 : index
        %3 = arith.addi %c0, %c1_1 : index
        %4 = scf.for %arg5 = %3 to %c1 step %c1_0 iter_args(%arg6 = %arg4) -> (tensor<1xi32>) {
          %5 = arith.addi %arg5, %arg2 : index
          %inserted_slice = tensor.insert_slice %arg1 into %arg6[%5] [1] [1] : tensor<1xi32> into tensor<1xi32>
          scf.yield %inserted_slice : tensor<1xi32>
        } {unroll_loop}
        iree_gpu.yield %4 : tensor<1xi32>
      } : tensor<1xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %2 into %arg3[%arg2] [1] [1] : tensor<1xi32> into tensor<1xi32>
      }
    } {consumer, mapping = [#gpu.thread<x>]}
    return %1 : tensor<1xi32>
  }
}
