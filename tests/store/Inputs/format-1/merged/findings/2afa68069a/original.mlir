// FORMAT: 1
// FEATURES: pair: dynamic-shapes, elementwise, i32, linear-mapping, multiple-producers, pass, ragged, rank-2, read-as-init, reduction, several-inserts, several-producers, threads, transposed-read, uneven-counts, write_region, xyz-mapping
// ARGS: 6x1, 1x6x3, 1, 3, 6x1, 6x1
func.func @f(%dst0: tensor<6x?xi32>, %in0: tensor<?x6x?xi32>, %n0: index, %n1: index, %in1: tensor<6x?xi32>, %in2: tensor<6x?xi32>) -> (tensor<6x?xi32>) {
  %c0 = arith.constant 6 : index
  %c1 = arith.constant 1 : i32
  %empty0 = tensor.empty(%n0) : tensor<?x6xi32>
  %r0 = scf.forall (%w0, %w1) in (2, 6) shared_outs(%out0 = %empty0) -> tensor<?x6xi32> {
    %x0 = affine.min affine_map<(d0, d1) -> (d1 - d0, 1)>(%w0, %n0)
    %x1 = affine.max affine_map<(d0) -> (d0, 0)>(%x0)
    %x2 = affine.min affine_map<(d0, d1) -> (d1 - d0, 1)>(%w1, %c0)
    %x3 = affine.max affine_map<(d0) -> (d0, 0)>(%x2)
    %tile0 = tensor.extract_slice %in0[%w0, %w1, 0] [%x1, %x3, %n1] [1, 1, 1] : tensor<?x6x?xi32> to tensor<?x?x?xi32>
    %tile1 = tensor.extract_slice %out0[%w0, %w1] [%x1, %x3] [1, 1] : tensor<?x6xi32> to tensor<?x?xi32>
    %fill0 = linalg.fill ins(%c1 : i32) outs(%tile1 : tensor<?x?xi32>) -> tensor<?x?xi32>
    %r1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%tile0 : tensor<?x?x?xi32>) outs(%fill0 : tensor<?x?xi32>) {
    ^bb0(%e0: i32, %e1: i32):
      %v0 = arith.addi %e1, %e0 : i32
      linalg.yield %v0 : i32
    } -> (tensor<?x?xi32>)
    %x4 = affine.min affine_map<(d0, d1) -> (d1 - d0, 1)>(%w0, %n0)
    %x5 = affine.max affine_map<(d0) -> (d0, 0)>(%x4)
    %x6 = affine.apply affine_map<(d0) -> (d0 + 6)>(%w1)
    %x7 = affine.min affine_map<(d0, d1) -> (d1 - d0, 1)>(%x6, %c0)
    %x8 = affine.max affine_map<(d0) -> (d0, 0)>(%x7)
    %tile2 = tensor.extract_slice %in0[%w0, %x6, 0] [%x5, %x8, %n1] [1, 1, 1] : tensor<?x6x?xi32> to tensor<?x?x?xi32>
    %tile3 = tensor.extract_slice %out0[%w0, %x6] [%x5, %x8] [1, 1] : tensor<?x6xi32> to tensor<?x?xi32>
    %fill1 = linalg.fill ins(%c1 : i32) outs(%tile3 : tensor<?x?xi32>) -> tensor<?x?xi32>
    %r2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%tile2 : tensor<?x?x?xi32>) outs(%fill1 : tensor<?x?xi32>) {
    ^bb0(%e2: i32, %e3: i32):
      %v1 = arith.addi %e3, %e2 : i32
      linalg.yield %v1 : i32
    } -> (tensor<?x?xi32>)
    %x9 = affine.min affine_map<(d0, d1) -> (d1 - d0, 1)>(%w0, %n0)
    %x10 = affine.max affine_map<(d0) -> (d0, 0)>(%x9)
    %x11 = affine.apply affine_map<(d0) -> (d0 + 12)>(%w1)
    %x12 = affine.min affine_map<(d0, d1) -> (d1 - d0, 1)>(%x11, %c0)
    %x13 = affine.max affine_map<(d0) -> (d0, 0)>(%x12)
    %tile4 = tensor.extract_slice %in0[%w0, %x11, 0] [%x10, %x13, %n1] [1, 1, 1] : tensor<?x6x?xi32> to tensor<?x?x?xi32>
    %tile5 = tensor.extract_slice %out0[%w0, %x11] [%x10, %x13] [1, 1] : tensor<?x6xi32> to tensor<?x?xi32>
    %fill2 = linalg.fill ins(%c1 : i32) outs(%tile5 : tensor<?x?xi32>) -> tensor<?x?xi32>
    %r3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%tile4 : tensor<?x?x?xi32>) outs(%fill2 : tensor<?x?xi32>) {
    ^bb0(%e4: i32, %e5: i32):
      %v2 = arith.addi %e5, %e4 : i32
      linalg.yield %v2 : i32
    } -> (tensor<?x?xi32>)
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %r1 into %out0[%w0, %w1] [%x1, %x3] [1, 1] : tensor<?x?xi32> into tensor<?x6xi32>
      tensor.parallel_insert_slice %r2 into %out0[%w0, %x6] [%x5, %x8] [1, 1] : tensor<?x?xi32> into tensor<?x6xi32>
      tensor.parallel_insert_slice %r3 into %out0[%w0, %x11] [%x10, %x13] [1, 1] : tensor<?x?xi32> into tensor<?x6xi32>
    }
  } {producer0, mapping = [#gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]}
  %empty1 = tensor.empty(%n0) : tensor<6x?xi32>
  %r4 = scf.forall (%w2) in (8) shared_outs(%out1 = %empty1) -> tensor<6x?xi32> {
    %x14 = affine.min affine_map<(d0, d1) -> (d1 - d0, 1)>(%w2, %c0)
    %x15 = affine.max affine_map<(d0) -> (d0, 0)>(%x14)
    %tile6 = tensor.extract_slice %in1[%w2, 0] [%x15, %n0] [1, 1] : tensor<6x?xi32> to tensor<?x?xi32>
    %tile7 = tensor.extract_slice %in2[%w2, 0] [%x15, %n0] [1, 1] : tensor<6x?xi32> to tensor<?x?xi32>
    %r5 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]}
        ins(%tile6, %tile7 : tensor<?x?xi32>, tensor<?x?xi32>) outs(%tile6 : tensor<?x?xi32>) {
    ^bb0(%e6: i32, %e7: i32, %e8: i32):
      %v3 = arith.subi %e6, %e7 : i32
      linalg.yield %v3 : i32
    } -> (tensor<?x?xi32>)
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %r5 into %out1[%w2, 0] [%x15, %n0] [1, 1] : tensor<?x?xi32> into tensor<6x?xi32>
    }
  } {producer1, mapping = [#gpu.thread<linear_dim_0>]}
  %r6 = scf.forall (%w3) in (6) shared_outs(%out2 = %dst0) -> tensor<6x?xi32> {
    %tile8 = tensor.extract_slice %r0[0, %w3] [%n0, 1] [1, 1] : tensor<?x6xi32> to tensor<?x1xi32>
    %tile9 = tensor.extract_slice %r4[%w3, 0] [1, %n0] [1, 1] : tensor<6x?xi32> to tensor<1x?xi32>
    %tile10 = tensor.extract_slice %out2[%w3, 0] [1, %n0] [1, 1] : tensor<6x?xi32> to tensor<1x?xi32>
    %r7 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]}
        ins(%tile8, %tile9 : tensor<?x1xi32>, tensor<1x?xi32>) outs(%tile10 : tensor<1x?xi32>) {
    ^bb0(%e9: i32, %e10: i32, %e11: i32):
      %v4 = arith.maxsi %e9, %e10 : i32
      linalg.yield %v4 : i32
    } -> (tensor<1x?xi32>)
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %r7 into %out2[%w3, 0] [1, %n0] [1, 1] : tensor<1x?xi32> into tensor<6x?xi32>
    }
  } {consumer, mapping = [#gpu.thread<y>]}
  return %r6 : tensor<6x?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %h0 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %h1 = transform.apply_registered_pass "fuse-forall" with options = {"form" = "write_region"} to %h0 : (!transform.any_op) -> (!transform.any_op)
    %h2 = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    transform.fuzz.inject_fault "wrong-loop-start" in %h2 : !transform.any_op
    transform.yield
  }
}
