#include "bench/Programs.h"

#include "check/CaseRunner.h"
#include "compiler/Registration.h"
#include "targets/Schedule.h"

using namespace mlir;
using namespace forall;

std::string forall::describeSizes(ArrayRef<Case> cases) {
  std::unique_ptr<MLIRContext> context = createContext();
  CheckOptions options;
  CaseRunner runner(*context, options);
  std::vector<int64_t> ops, elements, workers, steps;
  for (const Case &input : cases) {
    if (runner.load(input))
      continue;
    const Reference &reference = runner.getReferences().front().second;
    ops.push_back(0);
    getEntryPoints(*runner.getSteps().takeFirst(0).module)
        .front()
        .walk([&](Operation *) { ++ops.back(); });
    elements.push_back(0);
    for (const Tensor &argument : reference.arguments)
      elements.back() += int64_t(argument.cells.size());
    workers.push_back(int64_t(reference.execution.history.getNumStrands()) - 1);
    steps.push_back(reference.execution.steps);
  }
  std::string table = strfmt("{0,-24} {1,8} {2,8} {3,8}\n", "unfused programs",
                             "median", "9 in 10", "largest");
  for (auto [name, values] : {std::pair("ops", &ops),
                              {"input elements", &elements},
                              {"workers", &workers},
                              {"interpreter steps", &steps}}) {
    llvm::sort(*values);
    table += strfmt("{0,-24} {1,8} {2,8} {3,8}\n", name,
                    (*values)[values->size() / 2],
                    (*values)[values->size() * 9 / 10], values->back());
  }
  return table;
}

static constexpr const char *kLargePair = R"(
!whole = tensor<ROWSx128xf32>
!band = tensor<BANDx128xf32>
!tile = tensor<TILEx16xf32>
func.func @f(%a: !whole, %b: !whole, %c: !whole) -> !whole {
  %empty = tensor.empty() : !whole
  %p = scf.forall (%t) in (64) shared_outs(%o = %empty) -> !whole {
    %row = affine.apply affine_map<(d0) -> (d0 * BAND)>(%t)
    %in = tensor.extract_slice %a[%row, 0] [BAND, 128] [1, 1] : !whole to !band
    %out = tensor.extract_slice %o[%row, 0] [BAND, 128] [1, 1] : !whole to !band
    %r = linalg.negf ins(%in : !band) outs(%out : !band) -> !band
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %r into %o[%row, 0] [BAND, 128] [1, 1] : !band into !whole
    }
  } {mapping = [#gpu.thread<x>]}
  %q = scf.forall (%y, %x) in (8, 8) shared_outs(%o = %c) -> !whole {
    %row = affine.apply affine_map<(d0) -> (d0 * TILE)>(%y)
    %column = affine.apply affine_map<(d0) -> (d0 * 16)>(%x)
    %out = tensor.extract_slice %o[%row, %column] [TILE, 16] [1, 1] : !whole to !tile
    CONSUMER
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %r into %o[%row, %column] [TILE, 16] [1, 1] : !tile into !whole
    }
  } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
  return %q : !whole
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.forall"]} in %root : (!transform.any_op) -> !transform.any_op
    %p, %c = transform.split_handle %loops : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %f = transform.iree.fuse_forall %p into %c : (!transform.any_op, !transform.any_op) -> !transform.any_op
    transform.yield
  }
}
)";

static constexpr const char *kMatmulConsumer = R"(
    %lhs = tensor.extract_slice %p[%row, 0] [TILE, 128] [1, 1] : !whole to tensor<TILEx128xf32>
    %rhs = tensor.extract_slice %b[0, %column] [128, 16] [1, 1] : !whole to tensor<128x16xf32>
    %r = linalg.matmul ins(%lhs, %rhs : tensor<TILEx128xf32>, tensor<128x16xf32>) outs(%out : !tile) -> !tile)";

static constexpr const char *kAddConsumer = R"(
    %lhs = tensor.extract_slice %p[%row, %column] [TILE, 16] [1, 1] : !whole to !tile
    %rhs = tensor.extract_slice %b[%row, %column] [TILE, 16] [1, 1] : !whole to !tile
    %r = linalg.add ins(%lhs, %rhs : !tile, !tile) outs(%out : !tile) -> !tile)";

std::string forall::writeLargePair(int64_t rows, bool multiplies) {
  std::string text = replaced(kLargePair, "CONSUMER",
                              multiplies ? kMatmulConsumer : kAddConsumer);
  for (auto [word, size] :
       {std::pair("ROWS", rows), {"BAND", rows / 64}, {"TILE", rows / 8}})
    text = replaced(text, word, std::to_string(size));
  return text;
}
