// Writes a consumer loop, and the loops that produce its operands.

#ifndef FORALL_GENERATORS_PAIR_H
#define FORALL_GENERATORS_PAIR_H

#include "generators/PairLoop.h"
#include "generators/Script.h"

namespace forall::gen {

/// "[[0], [1, 2], [3]]" for `rank` dimensions, of which `dim` and the next
/// merge.
std::string makeGroups(size_t rank, size_t dim);

enum class Form : uint8_t { WriteRegion, ReadRegion, Shuffle };
/// A flaw for which the first fusion must be declined.
enum class NearMiss : uint8_t {
  None,
  // In the first producer.
  Ascending,
  Unnormalized,
  SecondUser,
  Unmapped,
  OtherLevel,
  FilledInit,
  SideEffect,
  OpBetween,
  // In the consumer, or around it.
  UnnormalizedConsumer,
  UnmappedBlocks,
  // In a shuffle.
  UnevenShuffle,
  ReshapedShuffle,
  SplitShuffle,
  PrivateShuffle,
};

class PairGenerator {
public:
  PairGenerator(Builder &b, Script &script)
      : b(b), choices(b.choices), script(script) {}
  virtual ~PairGenerator() = default;
  SmallVector<Value, 2> run();

protected:
  /// The last word on a producer's plan. Gives its init.
  virtual Value prepareProducer(PairLoop &loop, ArrayRef<Index> dims);
  /// Gives what the consumer reads in place of a produced `operand`.
  virtual Value adaptOperand(Value operand) { return operand; }

  void chooseNearMiss();
  PairLoop planConsumer();
  int64_t chooseProducerCount(Form form);
  PairLoop planProducer(ArrayRef<Index> dims, int64_t count, bool isFlawed);
  void finishPlan(PairLoop &loop, bool ascends = false);
  Value input(ArrayRef<Index> dims);
  Value produce(ArrayRef<Index> dims, Form form, unsigned depth);
  Value produceReshaped(ArrayRef<Index> dims, Form form, unsigned depth);
  Value emitPair(PairLoop &consumer, const Value &init);
  /// Opens an `scf.for` of `numTrips`, and gives its induction variable.
  Index openFor(const Value &init, Value &carried, Value &result);
  Value emitInFor(PairLoop &consumer, const Value &init);
  Value emitInBlocks(PairLoop &consumer, ArrayRef<Index> dims);
  void emitSchedule();

  Builder &b;
  Choices &choices;
  Script &script;
  Element element;
  /// How often the consumer has threads, warps, and lanes in warps.
  std::array<unsigned, 3> levelWeights = {14, 3, 3};
  bool usesWarps = false, usesPass = false;
  bool dynamicBounds = false, dynamicShapes = false;
  Form mainForm = Form::WriteRegion;
  NearMiss nearMiss = NearMiss::None;
  bool owesReshape = false;
  int64_t numWorkers = 1, numTrips = 1;
  /// The enclosing loops, each of which gives every input one more dimension.
  Dims outerCounts, outerIds;
  /// The tag and form of each fusion, in the order in which they are applied.
  SmallVector<std::pair<std::string, Form>> fusions;
  /// By each producer's tag, that of the loop which reads it.
  std::map<std::string, std::string> readers;
  std::string reader = "consumer";
  /// Set when the original program may define no element of the result.
  bool hasEmptyProducer = false;
};

} // namespace forall::gen

#endif // FORALL_GENERATORS_PAIR_H
