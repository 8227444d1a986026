// Turns ops into instructions. Each dialect's file adds its ops to `Semantics`.

#ifndef FORALL_ORACLES_DECODER_H
#define FORALL_ORACLES_DECODER_H

#include "oracles/interpreter/Worker.h"

#include "llvm/ADT/StringSet.h"

namespace forall {

class Decoder;
struct OpRecord;

/// The table of ops that the interpreter knows.
class Semantics {
public:
  using DecodeFn = std::function<void(Decoder &, mlir::Operation *)>;

  /// The table with all built-in dialects.
  static Semantics &get();

  void add(StringRef name, DecodeFn decode) {
    table[name] = std::move(decode);
    if (hasAllBuiltIns)
      foreign.insert(name);
    byType.clear();
  }
  /// For an op whose dialect may not be linked in. See dialects/Records.h.
  void add(OpRecord record);
  template <typename OpT>
  void add(void (*decode)(Decoder &, OpT)) {
    add(OpT::getOperationName(), [decode](Decoder &d, mlir::Operation *op) {
      decode(d, llvm::cast<OpT>(op));
    });
  }
  /// Gives several ops the same semantics.
  template <typename... OpTs>
  void addAll(const DecodeFn &decode) {
    (add(OpTs::getOperationName(), decode), ...);
  }
  /// Lists terminators and the like, which the op around them decodes.
  template <typename... OpTs>
  void addParts() {
    addAll<OpTs...>(nullptr);
  }

  const DecodeFn *find(mlir::Operation *op) const;
  std::vector<std::string> getNames() const;

  /// For every op with the structured interface of Linalg.
  DecodeFn structured;
  /// The ops that a downstream project has added, but for `addElementwise`.
  llvm::StringSet<> foreign;

private:
  llvm::StringMap<DecodeFn> table;
  bool hasAllBuiltIns = false;
  /// What `find` has given so far.
  mutable llvm::DenseMap<mlir::TypeID, const DecodeFn *> byType;
};

void addAffineOps(Semantics &);
void addArithOps(Semantics &);
void addBufferizationOps(Semantics &);
void addControlFlowOps(Semantics &);
void addGpuOps(Semantics &);
void addFlowOps(Semantics &);
void addHalOps(Semantics &);
void addIreeCodegenOps(Semantics &);
void addIreeGpuOps(Semantics &);
void addLinalgExtOps(Semantics &);
void addAttentionOps(Semantics &);
void addIm2colOp(Semantics &);
void addTensorExtOps(Semantics &);
void addUtilOps(Semantics &);
void addVectorExtOps(Semantics &);
void addAmdGpuOps(Semantics &);
void addNvGpuOps(Semantics &);
void addInlineAssembly(Semantics &);
void addWinogradOps(Semantics &);
void addEntryOps(Semantics &);
void addDistributedVectorOps(Semantics &);
void addInnerTiledOp(Semantics &);
void addIreeDmaOps(Semantics &);
void addIreeWinogradOps(Semantics &);
void addPcfOps(Semantics &);
void addSelectionOps(Semantics &);
void addSwizzleOps(Semantics &);
void addTestOps(Semantics &);
void addWarpExecuteOp(Semantics &);
void addLinalgOps(Semantics &);
void addMathOps(Semantics &);
void addMemRefOps(Semantics &);
void addScfOps(Semantics &);
void addStructuredOps(Semantics &);
void addTensorOps(Semantics &);
void addVectorOps(Semantics &);
void addVectorMemoryOps(Semantics &);
void addVectorReductionOps(Semantics &);

/// The slots in which the code of a `gpu.launch` finds its place.
struct LaunchSlots {
  Slots blockId, threadId, gridSize, blockSize;
  /// The thread's row-major number in its block, and the block's size.
  Slot thread, numThreads;
  Slot sharedBytes;
};

class Decoder {
public:
  using OnExit = function_ref<void(mlir::Operation *terminator)>;

  static std::unique_ptr<Program> decode(mlir::func::FuncOp function,
                                         const DecodeOptions &options,
                                         bool forSampling = false);
  /// Whether the program is for runs with `RunOptions::sampling`.
  bool isForSampling() const { return forSampling; }
  int64_t getWarpSize() const { return program.warpSize; }

  // Slots.
  Slot slot(mlir::Value value);
  Slots slots(mlir::ValueRange values);
  Slots slots(ArrayRef<mlir::OpFoldResult> values);
  /// Each of `numbers`, or the next of `dynamic` where one is dynamic.
  Slots slots(ArrayRef<int64_t> numbers, mlir::ValueRange dynamic);
  Slot newSlot(bool isShaped = false);
  /// A slot that holds `value` from the start.
  Slot constant(Scalar value);
  /// Gives the scalar `value` what `slot` holds, by sharing it if it can.
  void alias(mlir::Value value, Slot slot);
  /// The sizes of `type`, taking the dynamic ones from `dynamicSizes`.
  Slots sizes(mlir::Type type, mlir::ValueRange dynamicSizes);
  Init init(mlir::OpOperand &operand);
  Moves moves(llvm::MutableArrayRef<mlir::OpOperand> from, ArrayRef<Slot> to);
  static ElementType elementType(mlir::Value value);

  // Code.
  void emit(Step step) { program.code.push_back({std::move(step), op}); }
  void emitMoves(Moves moves);
  void emitJump(Label target);
  using Cases = SmallVector<std::pair<int64_t, Label>, 1>;
  void emitSwitch(Slot selector, Cases cases, Label otherwise);
  /// Decodes the first or second region of an if, and gives what it yields.
  void emitIf(Slot condition);
  /// Gives the op's results the values of its first operands.
  void emitForward();
  /// Ends the run as unsupported, if it gets here.
  /// What is lacking is `missing`, or else the op.
  void emitUnsupported(const Twine &reason, StringRef missing = "");
  /// Suspends the worker until the others that `kind` concerns have come.
  void emitBarrier(Wait::Kind kind = Wait::Barrier);
  /// A parallel loop around what `emitBody` emits.
  void emitParallelLoop(Level level, const Slots &ivs, const Slots &lows,
                        const Slots &highs, const Slots &steps,
                        function_ref<void()> emitBody);
  /// Says that one run on terms does not show all that `culprit` may do.
  void ruleOutProof(mlir::Operation *culprit) { program.foreignOp = culprit; }
  /// Says what the semantics of this op take for granted.
  void assume(StringRef words) { program.assumes.emplace_back(words); }
  CallRules &getCallRules() { return program.callRules; }
  void noteFlags(unsigned promises, unsigned liberties) {
    program.promises |= promises;
    program.liberties |= liberties;
  }
  /// A number for each op that asks, in the order of the code.
  unsigned takeNumber() { return numNumbered++; }
  void noteMadeUpResults() { program.madeUp = op->getName().getStringRef(); }
  /// Says that this op may be computed at any precision.
  void noteOpenPrecision() {
    program.imprecise.insert(op->getName().getStringRef());
  }
  /// Says that this op is a part of an algorithm that rounds far more than the
  /// op which it stands for.
  void noteFastAlgorithm() { program.hasFastAlgorithm = true; }
  /// Whether the parallel op that is being decoded may run only some workers.
  bool canSampleWorkers() const;
  Label newLabel() { return &program.labels.emplace_back(); }
  void bind(Label label) { *label = program.code.size(); }
  Label labelOf(mlir::Block *block);

  /// Decodes `region` in line. `onExit` emits what leaves it, and control must
  /// not fall off the end of what it emits unless the region is one block.
  void decodeRegion(mlir::Region &region, OnExit onExit);
  /// The same for a region that yields the op's results, and goes on at `end`.
  void decodeBranch(mlir::Region &region, Label end);
  void decodeOp(mlir::Operation *op);
  /// Emits what `emitBody` does out of line, for a call or a team to run.
  Label outOfLine(function_ref<void()> emitBody);
  /// Decodes a region that computes elements. Sets `yielded` to their slots.
  Label decodeScalarBody(mlir::Region &region, Slots &yielded);
  /// Decodes the body of `function` with slots of its own.
  void decodeCall(mlir::func::FuncOp function, const Slots &arguments,
                  const Slots &results);
  /// Decodes a counted loop that carries `inits` to the op's results.
  void emitFor(llvm::MutableArrayRef<mlir::OpOperand> inits, Slot low,
               Slot high, Slot step);

  /// Emits `emitBody`, and then the end of the stack memory that it allocates.
  void emitStackScope(function_ref<void()> emitBody);

  /// Slots with the last buffer of each `memref.alloca` in the current scope.
  Slots stackBuffers;
  /// The counters of the loops around the op that is being decoded.
  Slots tripCounters;
  /// What the ops around it provide: `linalg.index`, `vector.mask`, a launch.
  Slots linalgIndices;
  std::optional<Slot> mask, passThrough;
  std::optional<LaunchSlots> launch;
  /// How many parallel loops and launches are around it.
  unsigned numParallelLoops = 0;
  bool hasProbes() const { return options->beforeOp || observes; }
  /// How often `DecodeOptions::beforeOp` has emitted code.
  unsigned numProbes = 0;

private:
  explicit Decoder(Program &program) : program(program) {}
  Slot fixed(int64_t number);
  bool isLastUse(mlir::OpOperand &operand) const;
  void emitCountedLoop(Slot iv, Slot low, Slot high, Slot step,
                       function_ref<void()> emitBody);

  Program &program;
  bool forSampling = false;
  /// See Observations.h.
  bool observes = false;
  const DecodeOptions *options = nullptr;
  unsigned numNumbered = 0;
  mlir::Operation *op = nullptr;
  llvm::DenseMap<mlir::Value, Slot> valueSlots;
  llvm::DenseMap<mlir::Block *, Label> blockLabels;
  SmallVector<mlir::Operation *> callStack;
  std::array<std::optional<Slot>, 33> smallNumbers;
};

/// Sets `extents` to the iterations of each dimension of a parallel loop.
bool findExtents(Worker &w, ArrayRef<Slot> lows, ArrayRef<Slot> highs,
                 ArrayRef<Slot> steps, Shape &extents);

/// The alignment that the op which is being decoded states for an access, or 0.
int64_t findAlignment(mlir::Operation *op);

/// Whether `cell` of `buffer` is at an address that `promised` divides.
bool checkAlignment(Worker &w, const Buffer &buffer, int64_t cell,
                    const ElementType &type, int64_t promised);

/// The `memref.global` ops beside `function` that other modules may change.
SmallVector<mlir::Operation *> listPublicGlobals(mlir::func::FuncOp function);

/// Gives `out` the memory of the `memref.global` op `global`.
void emitGlobal(Decoder &d, mlir::Operation *global, Slot out);

/// Tells apart the times that a worker comes to one op, given `tripCounters`.
uint64_t getInstance(Worker &worker, ArrayRef<Slot> tripCounters);

} // namespace forall

#endif // FORALL_ORACLES_DECODER_H
