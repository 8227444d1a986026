// A slice that loses its stride in fusion, among 36 ops that have no part in it.
!t = tensor<600x200xi32>
!half = tensor<300x200xi32>
func.func @f(%a: !t, %b: !t, %c: !t, %bias: tensor<200xi32>) -> (!t, tensor<200xi32>) {
  %pre0 = linalg.add ins(%a, %b : !t, !t) outs(%c : !t) -> !t
  %pre1 = linalg.sub ins(%pre0, %b : !t, !t) outs(%c : !t) -> !t
  %pre2 = linalg.mul ins(%pre1, %b : !t, !t) outs(%c : !t) -> !t
  %pre3 = linalg.copy ins(%pre2 : !t) outs(%b : !t) -> !t
  %pre4 = linalg.copy ins(%pre3 : !t) outs(%b : !t) -> !t
  %pre5 = linalg.add ins(%pre4, %b : !t, !t) outs(%c : !t) -> !t
  %pre6 = linalg.sub ins(%pre5, %b : !t, !t) outs(%c : !t) -> !t
  %pre7 = linalg.mul ins(%pre6, %b : !t, !t) outs(%c : !t) -> !t
  %pre8 = linalg.copy ins(%pre7 : !t) outs(%b : !t) -> !t
  %pre9 = linalg.copy ins(%pre8 : !t) outs(%b : !t) -> !t
  %pre10 = linalg.add ins(%pre9, %b : !t, !t) outs(%c : !t) -> !t
  %pre11 = linalg.sub ins(%pre10, %b : !t, !t) outs(%c : !t) -> !t
  %pre12 = linalg.mul ins(%pre11, %b : !t, !t) outs(%c : !t) -> !t
  %pre13 = linalg.copy ins(%pre12 : !t) outs(%b : !t) -> !t
  %pre14 = linalg.copy ins(%pre13 : !t) outs(%b : !t) -> !t
  %pre15 = linalg.add ins(%pre14, %b : !t, !t) outs(%c : !t) -> !t
  %pre16 = linalg.sub ins(%pre15, %b : !t, !t) outs(%c : !t) -> !t
  %pre17 = linalg.mul ins(%pre16, %b : !t, !t) outs(%c : !t) -> !t
  %made = linalg.add {producer} ins(%pre17, %a : !t, !t) outs(%b : !t) -> !t
  %loop = scf.forall (%i) in (2) shared_outs(%o = %c) -> !t {
    %rows = tensor.extract_slice %made[%i, 0] [300, 200] [2, 1] : !t to !half
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %rows into %o[%i, 0] [300, 200] [2, 1] : !half into !t
    }
  }
  %post0 = linalg.add ins(%loop, %pre0 : !t, !t) outs(%a : !t) -> !t
  %post1 = linalg.sub ins(%post0, %pre1 : !t, !t) outs(%a : !t) -> !t
  %post2 = linalg.add ins(%post1, %pre2 : !t, !t) outs(%a : !t) -> !t
  %post3 = linalg.sub ins(%post2, %pre3 : !t, !t) outs(%a : !t) -> !t
  %post4 = linalg.add ins(%post3, %pre4 : !t, !t) outs(%a : !t) -> !t
  %post5 = linalg.sub ins(%post4, %pre5 : !t, !t) outs(%a : !t) -> !t
  %post6 = linalg.add ins(%post5, %pre6 : !t, !t) outs(%a : !t) -> !t
  %post7 = linalg.sub ins(%post6, %pre7 : !t, !t) outs(%a : !t) -> !t
  %post8 = linalg.add ins(%post7, %pre8 : !t, !t) outs(%a : !t) -> !t
  %post9 = linalg.sub ins(%post8, %pre9 : !t, !t) outs(%a : !t) -> !t
  %post10 = linalg.add ins(%post9, %pre10 : !t, !t) outs(%a : !t) -> !t
  %post11 = linalg.sub ins(%post10, %pre11 : !t, !t) outs(%a : !t) -> !t
  %post12 = linalg.add ins(%post11, %pre12 : !t, !t) outs(%a : !t) -> !t
  %post13 = linalg.sub ins(%post12, %pre13 : !t, !t) outs(%a : !t) -> !t
  %post14 = linalg.add ins(%post13, %pre14 : !t, !t) outs(%a : !t) -> !t
  %post15 = linalg.sub ins(%post14, %pre15 : !t, !t) outs(%a : !t) -> !t
  %post16 = linalg.add ins(%post15, %pre16 : !t, !t) outs(%a : !t) -> !t
  %sums = linalg.reduce { arith.addi } ins(%post16 : !t) outs(%bias : tensor<200xi32>) dimensions = [0]
  return %post16, %sums : !t, tensor<200xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_cse to %f : !transform.any_op
    %made = transform.structured.match attributes {producer} in %root : (!transform.any_op) -> !transform.any_op
    %loop = transform.structured.match ops{["scf.forall"]} in %root : (!transform.any_op) -> !transform.any_op
    %fused:2 = transform.structured.fuse_into_containing_op %made into %loop : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.apply_dce to %f : !transform.any_op
    transform.yield
  }
}
