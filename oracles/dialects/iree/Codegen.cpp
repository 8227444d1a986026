// The iree_codegen dialect.

#include "compiler/IREECodegenOps.h"
#include "oracles/dialects/Records.h"

#include "oracles/trials/sampling/Sample.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace forall;

static void decodeLoadFromBuffer(Decoder &d, ForeignOp op) {
  ForeignOp::require(isa<MemRefType>(op[0].getType()) &&
                     isa<RankedTensorType>(op.getResult().getType()));
  d.emit([in = d.slot(op[0]), out = d.slot(op.getResult())](Worker &w) {
    return w.give(out, w.snapshot(*w.view(in)));
  });
}

static void decodeStoreToBuffer(Decoder &d, ForeignOp op) {
  ForeignOp::require(isa<RankedTensorType>(op[0].getType()) &&
                     isa<MemRefType>(op[1].getType()));
  d.emit([in = d.slots(op->getOperands())](Worker &w) {
    return nextIf(w.copy(*w.view(in[0]), *w.view(in[1])));
  });
}

/// A microkernel has no body here, so its results are made up from a digest of
/// its name and operands. Two programs then agree only if they call it alike.
static void decodeMicrokernel(Decoder &d, ForeignOp op) {
  ForeignOp::require(
      llvm::none_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>) &&
          op->getNumResults() == op.getGroup(1).size() &&
          llvm::equal(op->getResultTypes(), op.getGroup(1).getTypes()) &&
          llvm::all_of(op->getResultTypes(), llvm::IsaPred<RankedTensorType>),
      "has semantics here only where it gives tensors");
  d.ruleOutProof(op.get());
  d.noteMadeUpResults();
  d.assume("what a microkernel gives depends only on its operands");
  d.emit([name = op.getTree("u_kernel_fn_name").word,
          in = d.slots(op->getOperands()), inits = d.slots(op.getGroup(1)),
          out = d.slots(op->getResults())](Worker &w) {
    llvm::hash_code digest = llvm::hash_value(name);
    for (Slot slot : in) {
      ViewPtr tensor = slot.isShaped ? w.read(slot) : nullptr;
      for (Scalar cell : tensor ? tensor->cells() : ArrayRef(w[slot]))
        digest = llvm::hash_combine(digest, cell.poison ? 0 : cell.bits,
                                    cell.poison != 0);
    }
    for (auto [init, slot, type] :
         llvm::zip_equal(inits, out, w.getOp()->getResultTypes()))
      if (w.give(slot, makeUpTensor(
                           w, {*ElementType::get(type), w.view(init)->sizes},
                           digest = llvm::hash_combine(digest))) == Flow::Fault)
        return Flow::Fault;
    return Flow::Next;
  });
}

/// Unlike MLIR's own op, it is never folded.
static OpRecord::Replacement expandMetadata(Expansion &b, ForeignOp op) {
  ForeignOp::require(isa<MemRefType>(op[0].getType()) &&
                     op->getNumResults() == 2 + (2 * getRank(op[0])));
  return SmallVector<Value>(
      memref::ExtractStridedMetadataOp::create(b, op[0]).getResults());
}

void forall::addIreeCodegenOps(Semantics &s) {
  s.add({.names = {"iree_codegen.fusion_barrier"}, .forwards = true});
  s.add({.names = {"iree_codegen.index_hint"},
         .inert = {"hint"},
         .forwards = true});
  s.add({.names = {"iree_codegen.extract_strided_metadata"},
         .expand = expandMetadata});
  s.add({.names = {"iree_codegen.load_from_buffer"},
         .decode = decodeLoadFromBuffer,
         .relateSizes = [](SizeFacts &facts, ForeignOp op) {
           facts.equateShapes(op.getResult(), op[0]);
         }});
  s.add({.names = {"iree_codegen.store_to_buffer"},
         .decode = decodeStoreToBuffer,
         .relateSizes = [](SizeFacts &facts, ForeignOp op) {
           facts.equateShapes(op[1], op[0]);
         }});
  s.add({.names = {"iree_codegen.ukernel.generic"},
         .properties = {"u_kernel_fn_name", "fn_def_attrs", "strided_dims"},
         .decode = decodeMicrokernel});
  // It is for a tuner, and is not executed.
  s.add({.names = {"iree_codegen.smt.constraints"},
         .inert = {"target", "pipeline", "knobs"},
         .expand = [](Expansion &, ForeignOp) -> OpRecord::Replacement {
           return SmallVector<Value>();
         }});
  // It is about the grid, which `makeRunnable` has settled.
  s.add({.names = {"iree_codegen.workgroup_count_hint"},
         .properties = {"static_sizes"},
         .decode = [](Decoder &d, ForeignOp op) {
           d.emit([counts = d.slots(op->getOperands())](Worker &w) {
             return llvm::any_of(counts,
                                 [&](Slot count) {
                                   return !w[count].poison && w[count].bits < 0;
                                 })
                        ? w.fail(Verdict::Undefined,
                                 "a count of workgroups is negative")
                        : Flow::Next;
           });
         }});
  for (StringRef name : {"iree_codegen.dispatch_config", "iree_codegen.yield"})
    s.add(name, nullptr);
}
