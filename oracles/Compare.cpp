#include "oracles/Compare.h"

#include "oracles/interpreter/Calls.h"
#include "oracles/interpreter/Observations.h"

#include <cmath>

using namespace forall;

bool forall::agree(const ElementType &type, Scalar expected, Scalar actual) {
  return expected.bits == actual.bits ||
         (type.isFloat() && std::isnan(expected.asFloat()) &&
          std::isnan(actual.asFloat()));
}

/// The verdicts for a cell are in the order in which they are reported.
static Verdict judgeCell(const Tensor &want, const Tensor &have,
                         const Strands &history, ArrayRef<FloatRange> ranges,
                         size_t i) {
  Scalar expected = want.cells[i], actual = have.cells[i];
  static_assert(Verdict::Pass < Verdict::Mismatch &&
                Verdict::Mismatch < Verdict::Undefined &&
                Verdict::Undefined < Verdict::Race);
  if (expected.poison)
    return Verdict::Pass;
  if (Strands::isRace(actual.poison))
    return history.mayBeResolved(actual.poison) ? Verdict::Unsupported
                                                : Verdict::Race;
  // Rounding can make a value poison, but it cannot leave memory unwritten.
  bool isAny = !ranges.empty() && ranges[i].isAny;
  if (actual.poison)
    return (isAny || (!ranges.empty() && ranges[i].mayOverflow)) &&
                   !givesFreshMemory(history.getOrigin(actual.poison))
               ? Verdict::Pass
               : Verdict::Undefined;
  return isAny || agree(want.type, expected, actual) ||
                 (!ranges.empty() && want.type.isFloat() &&
                  ranges[i].contains(actual.asFloat()))
             ? Verdict::Pass
             : Verdict::Mismatch;
}

/// The cells of an output in the part of it that holds `focus`.
static OutputReport describe(const Output &expected, const Output &actual,
                             const Strands &history,
                             ArrayRef<FloatRange> ranges, size_t focus) {
  constexpr size_t kMaxCells = 1024;
  const Tensor &want = expected.value, &have = actual.value;
  size_t first = focus / kMaxCells * kMaxCells;
  OutputReport report{
      expected.name, {want.shape.begin(), want.shape.end()}, int64_t(first)};
  for (size_t i = first; i < std::min(first + kMaxCells, want.cells.size());
       ++i) {
    Verdict verdict = judgeCell(want, have, history, ranges, i);
    report.cells.push_back(
        {want.type.print(want.cells[i]), have.type.print(have.cells[i]),
         want.cells[i].poison       ? "free"
         : verdict == Verdict::Pass ? "equal"
                                    : getName(verdict),
         actual.writers.empty() ? "" : history.describe(actual.writers[i])});
  }
  return report;
}

/// A failure outranks a doubt, and a race outranks a wrong value.
static bool isWorse(Verdict lhs, Verdict rhs) {
  return std::pair(isFailure(lhs), lhs) > std::pair(isFailure(rhs), rhs);
}

static std::optional<Outcome> compareOutput(const Output &expected,
                                            const Output &actual,
                                            const Strands &history,
                                            ArrayRef<FloatRange> ranges) {
  const Tensor &want = expected.value, &have = actual.value;
  if (want.shape != have.shape || want.type != have.type)
    return Outcome::make(Verdict::Mismatch,
                         want.type != have.type
                             ? expected.name + " has another element type"
                             : strfmt("{0} has shape [{1}], expected [{2}]",
                                      expected.name, joined(have.shape),
                                      joined(want.shape)));
  Verdict worst = Verdict::Pass;
  size_t focus = 0, numWrong = 0;
  for (size_t i = 0; i < want.cells.size(); ++i) {
    Verdict verdict = judgeCell(want, have, history, ranges, i);
    numWrong += isFailure(verdict);
    if (isWorse(verdict, worst)) {
      worst = verdict;
      focus = i;
    }
  }
  if (worst == Verdict::Pass)
    return std::nullopt;
  if (!isFailure(worst))
    return history.explain(have.cells[focus].poison);

  std::string place =
      strfmt("{0} at [{1}]", expected.name,
             joined(delinearize(expected.getPosition(focus), want.shape)));
  Outcome outcome;
  if (worst == Verdict::Mismatch) {
    outcome = Outcome::make(worst, strfmt("{0} is {1}, expected {2}", place,
                                          have.type.print(have.cells[focus]),
                                          want.type.print(want.cells[focus])));
    if (!actual.writers.empty() && actual.writers[focus])
      outcome.notes.push_back(
          {"written by " + history.describe(actual.writers[focus])});
  } else {
    outcome = history.explain(have.cells[focus].poison);
    outcome.notes.push_back({"reaches " + place});
  }
  outcome.notes.push_back(
      {strfmt("wrong elements: {0} of {1}{2}", numWrong, want.cells.size(),
              expected.sample ? " that were compared" : "")});
  if (!expected.sample)
    std::get<Miscompiled>(outcome.result).output =
        describe(expected, actual, history, ranges, focus);
  return outcome;
}

/// Compares what parallel loops print, in any order.
static std::optional<Outcome> compareUnordered(Output expected, Output actual,
                                               const Strands &history) {
  for (Output *output : {&expected, &actual})
    std::ranges::sort(output->value.cells, {}, &Scalar::bits);
  std::optional<Outcome> found = compareOutput(expected, actual, history, {});
  if (found && expected.value.shape == actual.value.shape &&
      (expected.value.type.isFloat() ||
       llvm::any_of(expected.value.cells, std::mem_fn(&Scalar::poison))))
    return Outcome::make(Reason::MayDiffer,
                         "parallel loops print other numbers, which cannot be "
                         "paired with those of the original");
  return found;
}

bool forall::isVague(const Execution &expected, const Execution &actual,
                     const Ranges &ranges) {
  // The share of an output's largest number that a range may span.
  constexpr double kWidest = 1.0 / 16;
  for (auto [want, own] : llvm::zip(expected.outputs, ranges)) {
    const Output *have = actual.findOutput(want.name);
    const ElementType &type = want.value.type;
    double largest = 0;
    for (Scalar cell : want.value.cells)
      if (type.isFloat() && !cell.poison && std::isfinite(cell.asFloat()))
        largest = std::max(largest, std::abs(cell.asFloat()));
    for (auto [before, after, range] : llvm::zip(
             want.value.cells,
             have ? ArrayRef(have->value.cells) : ArrayRef<Scalar>(), own))
      if (!before.poison && (after.poison || !agree(type, before, after)) &&
          (range.isAny || after.poison || !std::isfinite(after.asFloat()) ||
           range.high - range.low > kWidest * largest))
        return true;
  }
  return false;
}

std::optional<Outcome> forall::compareRanges(const Execution &expected,
                                             const Ranges &ranges,
                                             const Execution &actual,
                                             const Ranges &widened) {
  for (auto [want, own] : llvm::zip(expected.outputs, ranges)) {
    const Output *have = actual.findOutput(want.name);
    const ElementType &type = want.value.type;
    if (!have || !type.isFloat())
      continue;
    for (auto [cell, range] : llvm::enumerate(own)) {
      // Two ways of bounding one sum differ a little.
      FloatRange wider = widened[have - actual.outputs.data()][cell],
                 generous = range;
      if (double width = range.high - range.low; width > 0) {
        generous.low -= width;
        generous.high += width;
      }
      if (wider.isAny || std::isnan(wider.low) || std::isnan(range.low) ||
          (generous.contains(wider.low) && generous.contains(wider.high)))
        continue;
      auto print = [&](double value) {
        return type.print(Scalar::ofFloat(value));
      };
      return Outcome::make(
          Verdict::Mismatch,
          strfmt("{0} at [{1}] may be {2} under the fast-math flags that were "
                 "added, expected {3}",
                 want.name,
                 joined(delinearize(int64_t(cell), want.value.shape)),
                 print(generous.contains(wider.low) ? wider.high : wider.low),
                 type.print(want.value.cells[cell])));
    }
  }
  return std::nullopt;
}

std::optional<Outcome> forall::compare(const Execution &expected,
                                       const Execution &actual,
                                       const Ranges *ranges) {
  if (actual.fault) {
    Outcome fault = *actual.fault;
    // The input is fine: it is the transformed program that breaks a limit.
    if (fault.is(Reason::BadInput))
      fault.result = NotJudged{Reason::Unsupported};
    return fault;
  }
  if (std::optional<Outcome> found = compareCalls(expected, actual))
    return found;
  if (expected.outputs.empty() && expected.calls.empty())
    if (std::optional<Outcome> found = compareObservations(expected, actual))
      return found;
  for (StringRef name : kPrinted)
    if (bool had = expected.findOutput(name); had != !!actual.findOutput(name))
      return Outcome::make(Verdict::Mismatch,
                           name + (had ? " are gone" : " are new"));

  std::optional<Outcome> worst;
  for (auto [number, want] : llvm::enumerate(expected.outputs)) {
    // Bufferization turns tensor arguments into outputs, which do not count.
    const Output *have = actual.findOutput(want.name);
    if (!have && want.isOptional)
      continue;
    if (!have)
      return Outcome::make(Verdict::Unsupported,
                           "'func.func' no longer gives " + want.name);
    std::optional<Outcome> found =
        want.isUnordered ? compareUnordered(want, *have, actual.history)
                         : compareOutput(want, *have, actual.history,
                                         ranges ? ArrayRef((*ranges)[number])
                                                : ArrayRef<FloatRange>());
    // A caller may write to a buffer that it was given, and free it.
    if (!found && want.sharesWith == "" &&
        !have->sharesWith.value_or("").empty())
      found = Outcome::make(Verdict::Mismatch,
                            want.name +
                                " was a buffer of its own, and now "
                                "shares its memory with " +
                                have->sharesWith.value_or(""));
    if (found && (!worst || isWorse(found->getVerdict(), worst->getVerdict())))
      worst = std::move(found);
  }
  return worst;
}
