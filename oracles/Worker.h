// The running state of the interpreter: what an op's semantics are written in.

#ifndef FORALL_ORACLES_WORKER_H
#define FORALL_ORACLES_WORKER_H

#include "oracles/Interpreter.h"
#include "oracles/Program.h"

namespace forall {

class Team;

/// What making a view or a buffer, starting a worker, and arithmetic that is
/// emulated cost in steps. That keeps the step limit a limit on time.
constexpr int64_t kShapedSteps = 6, kWorkerSteps = 12, kEmulatedSteps = 8;

/// What all workers of a run share.
struct Machine {
  const Program &program;
  const RunOptions &options;
  History &history;
  /// By buffer id. The first run fills it, and a repeated run reads it.
  std::map<uint32_t, LateWrites> &lateWrites;
  bool isRepeat;
  int64_t stepsLeft;
  std::optional<Outcome> fault;
  /// What `Worker::abort` has taken from `stepsLeft`, to end the run.
  int64_t stepsWithheld = 0;
  uint32_t numBuffers = 0;
  uint32_t numWorkers = 0;
  /// Workgroup memory that the host allocated. Each block gets it afresh.
  std::vector<llvm::IntrusiveRefCntPtr<Buffer>> hostWorkgroupBuffers;
  /// `memref.global` ops.
  std::map<mlir::Operation *, ViewPtr> globals;
};

/// Why a worker is suspended.
struct Wait {
  enum Kind : uint8_t {
    None,
    Barrier,
    WarpBarrier,
    /// Of values between the lanes of a warp: all, or whichever come.
    Exchange,
    PartialExchange,
    ForTeam,
  };
  Kind kind = None;
  /// A digest of the iterations of the loops around the op.
  uint64_t instance = 0;
  /// For an exchange: how many lanes take part, and what this one gives.
  int64_t width = 0;
  SmallVector<Scalar, 1> offer;
};

/// The host, or one iteration of a parallel loop, or one GPU thread.
///
/// A helper that can fail records the fault and returns false or null. The
/// instruction then returns `Flow::Fault`.
class Worker {
public:
  Worker(Machine &machine, Frame &frame, unsigned pc);
  Worker(Worker &&) noexcept;
  ~Worker();

  /// Runs until the worker is done, suspended or at fault.
  Flow run();
  /// Runs the region at `body` to its end. It must not wait for others.
  bool call(Label body);
  Flow jump(Label target) {
    pc = *target;
    return Flow::Next;
  }
  mlir::Operation *getOp() const { return machine.program.code[current].op; }

  // Slots.
  Scalar &operator[](Slot slot) { return frame->scalars[slot.index]; }
  ViewPtr &view(Slot slot) { return frame->views[slot.index]; }
  /// Sets `slot`, unless `value` is the null of a failed helper.
  Flow give(Slot slot, ViewPtr value) {
    if (!value)
      return Flow::Fault;
    view(slot).swap(value);
    return Flow::Next;
  }
  /// A view in `slot` that nobody else holds, to overwrite. In a loop, that is
  /// mostly the one of the iteration before.
  View &renew(Slot slot) {
    ViewPtr &held = view(slot);
    if (!held || held.useCount() > 1)
      held = new View;
    return *held;
  }
  void assign(ArrayRef<Move> moves);
  /// Reads a value that steers the program as `role`, such as "an address".
  bool observe(Slot slot, int64_t &value, StringRef role) {
    value = (*this)[slot].bits;
    return !(*this)[slot].poison || failOnPoison((*this)[slot].poison, role);
  }
  bool observe(ArrayRef<Slot> slots, Shape &values, StringRef role);

  // Faults.
  Flow fail(Verdict verdict, const Twine &message);
  /// For a helper that cannot return a fault: ends the run after this
  /// instruction. Gives poison.
  Scalar abort(Verdict verdict, const Twine &message);
  bool failOnPoison(PoisonId poison, StringRef role);
  Scalar makePoison(llvm::StringLiteral what);
  bool checkBounds(const View &view, ArrayRef<int64_t> point);

  // Memory.
  /// A buffer of undefined cells.
  ViewPtr allocate(ArrayRef<int64_t> sizes,
                   Buffer::Kind kind = Buffer::Constant);
  /// The same in workgroup memory, where all threads that come to one op with
  /// one `key` get one buffer.
  ViewPtr allocateShared(ArrayRef<int64_t> sizes, const void *key,
                         bool *isNew = nullptr);
  /// Starts a new life of `buffer` as `kind`, owned by this worker.
  void adopt(Buffer &buffer, Buffer::Kind kind);
  Scalar load(Buffer &buffer, int64_t cell) {
    return isTracked(buffer) ? loadShared(buffer, cell) : buffer.cells[cell];
  }
  /// An `exclusive` write conflicts even with a write of the same value.
  void store(Buffer &buffer, int64_t cell, Scalar value,
             bool exclusive = false) {
    if (isTracked(buffer))
      return storeShared(buffer, cell, value, exclusive);
    buffer.cells[cell] = value;
  }
  /// Replaces a cell by `combine` of it. That conflicts with every concurrent
  /// access but an atomic update of the same kind.
  void updateAtomically(Buffer &buffer, int64_t cell,
                        function_ref<Scalar(Scalar)> combine);
  /// Ends the life of `buffer`, so that any further access is undefined.
  void release(Buffer &buffer);
  /// Reads all of `from` before it writes `to`, which must have its shape.
  bool copy(const View &from, const View &to, bool exclusive = false);
  /// A private copy of the present contents of `view`.
  ViewPtr snapshot(const View &view);
  /// Makes `view`, which nobody else holds, such a copy of itself.
  void detach(View &view);
  /// The operand as a view of a `Constant` buffer.
  ViewPtr read(Slot slot);
  /// The view to which an op writes the new value of `init`.
  ViewPtr update(Init init);

  Machine &machine;
  /// The position of the next instruction, and of the one being executed.
  unsigned pc, current;
  uint32_t id;
  StrandId strand = 0;
  /// The team that this worker belongs to, and its row-major place there.
  Team *team = nullptr;
  int64_t place = 0;
  /// The team that this worker has started and waits for.
  std::unique_ptr<Team> subteam;
  Wait wait;

private:
  friend class Team;

  bool isTracked(const Buffer &buffer) const {
    return buffer.kind != Buffer::Constant && buffer.owner != id;
  }
  bool isConcurrent(StrandId other, const Buffer &buffer) const {
    return machine.history.areConcurrent(other, strand,
                                         buffer.inWorkgroupMemory);
  }
  /// Sets `values` to the elements of `view`.
  void gather(const View &view, SmallVectorImpl<Scalar> &values);
  /// The shadow of a cell, or null after a fault if it may not be accessed.
  Shadow *findShadow(Buffer &buffer, int64_t cell, bool isWrite);
  /// The atomic updates of a cell. Those that are missing have strand 0.
  static std::array<Shadow::Write, 2> getAtomics(const Buffer &buffer,
                                                 int64_t cell);
  void noteLateWrite(const Buffer &buffer, int64_t cell);
  Scalar loadShared(Buffer &buffer, int64_t cell);
  void storeShared(Buffer &buffer, int64_t cell, Scalar value, bool exclusive);
  Scalar makeRace(const Buffer &buffer, int64_t cell, bool isWrite,
                  Shadow::Write other);

  /// A worker borrows its parent's frame until it is first suspended. It only
  /// writes the slots of its own region.
  Frame *frame;
  std::unique_ptr<Frame> ownFrame;
};

} // namespace forall

#endif // FORALL_ORACLES_WORKER_H
