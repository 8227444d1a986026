#include "campaign/triage/Triage.h"

#include "campaign/triage/Reducer.h"
#include "campaign/triage/Shrink.h"
#include "campaign/triage/StockTools.h"
#include "core/Files.h"
#include "targets/Schedule.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace forall;
namespace json = llvm::json;

/// Checks `input` in several fresh processes. Gives a failure if any does.
static Outcome confirm(Checker &checker, const Case &input, bool &isFlaky) {
  constexpr int kNumRuns = 3;
  Outcome result;
  for (int run = 0; run < kNumRuns; ++run) {
    checker.restart();
    Outcome outcome = checker.probe(input);
    isFlaky |= run > 0 && outcome.verdict != result.verdict;
    if (!isFailure(result.verdict))
      result = std::move(outcome);
    if (result.verdict == Verdict::Hang)
      break;
  }
  checker.restart();
  return result;
}

/// Runs in the child. Gives cases that do nothing but tile one loop of one op.
static json::Value writePlainTilings(Evaluator &evaluator, const Case &input,
                                     const json::Value &) {
  json::Array cases;
  if (evaluator.load(input))
    return cases;
  OwningOpRef<ModuleOp> module = evaluator.cloneUpTo(0);
  eraseSchedule(*module);
  module->walk([&](linalg::LinalgOp op) {
    if (llvm::all_of(op.getIndexingMapsArray(),
                     [](AffineMap map) { return map.isProjectedPermutation(); }))
      return;
    op->setAttr("fuzz.tiled", UnitAttr::get(op.getContext()));
    std::string payload = "// ARGS: " + evaluator.getReferences().front().second.args + "\n" +
                          printIR(*module);
    op->removeAttr("fuzz.tiled");
    for (unsigned loop = 0; loop < op.getNumLoops(); ++loop)
      for (int size : {1, 2, 3}) {
        SmallVector<int> sizes(loop + 1);
        sizes.back() = size;
        cases.push_back(jsonText(payload + strfmt(R"(
module attributes {{transform.with_named_sequence} {{
  transform.named_sequence @__transform_main(%root: !transform.any_op {{transform.readonly}) {{
    %op = transform.structured.match attributes {{fuzz.tiled} in %root : (!transform.any_op) -> !transform.any_op
    %0:2 = transform.structured.tile_using_for %op tile_sizes [{0}] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
})", joined(sizes))));
      }
  });
  return cases;
}

/// Every fusion tiles ops. If an op that the failure needs goes wrong under
/// plain tiling too, then that is the cause, whichever step met it.
static std::string findCause(Checker &checker, const Case &reduced, const Failure &failure) {
  const Signature &own = failure.signature;
  std::optional<json::Value> tilings = checker.ask(writePlainTilings, reduced);
  const CheckOptions &options = checker.getOptions();
  bool isSliceError = !failure.outcome.executed.empty() || own.symptom == "wrong shape";
  if (tilings && isSliceError && options.pipeline.empty() && !options.script)
    for (const json::Value &text : *tilings->getAsArray()) {
      Case tiling{reduced.name, text.getAsString()->str()};
      Outcome outcome = checker.probe(tiling, {}, /*withSim=*/false);
      if (!isFailure(outcome.verdict))
        continue;
      std::vector<std::string> traits =
          blame(checker, tiling, outcome, [](const Signature &) { return false; })
              .back().signature.traits;
      llvm::erase_if(traits, [&](StringRef trait) {
        return !trait.ends_with("-map") || !llvm::is_contained(own.traits, trait);
      });
      if (!traits.empty())
        return "any tiling: wrong slices with " + traits.front();
    }
  return own.getCause();
}

static json::Value printInputs(Evaluator &evaluator, const Case &input, const json::Value &) {
  constexpr size_t kMostCells = 256;
  std::string text;
  if (!evaluator.load(input))
    for (auto [number, argument] : llvm::enumerate(evaluator.getReferences().front().second.arguments))
      text += strfmt("argument {0}:\n{1}\n", number,
                     argument.cells.size() <= kMostCells ? argument.print() : "(too large to show)");
  return text;
}

/// `input` as it is stored: with a RUN line, and the verdict that it earns.
static Case dress(const Case &input, Verdict verdict, const CheckOptions &options) {
  return {"case.mlir", strfmt("// RUN: {0}\n// FORMAT: {1}\n// EXPECT: {2}\n",
                              getRunLine(input, options), kCaseFormat, getName(verdict)) +
                           input.withoutDirectives({"RUN", "FORMAT", "EXPECT", "FEATURES"})};
}

static void gatherEvidence(Checker &checker, const Case &stored, const Failure &failure,
                           Finding &finding) {
  auto addFile = [&](const char *name, const std::string &text) {
    if (!text.empty())
      finding.files[name] = text;
  };
  addFile("before.mlir", printAfter(checker, stored, failure.step));
  if (failure.outcome.verdict != Verdict::Hang)
    addFile("after.mlir", printAfter(checker, stored, failure.step + 1));
  checker.restart();
  StockRun stock = runStockTools(checker, stored, finding.outcome);
  finding.stockStatus = stock.status;
  finding.stockDetail = stock.detail;
  addFile("runner.mlir", stock.program);
  json::Value inputs = checker.ask(printInputs, stored).value_or("");
  addFile("bug-report.md",
          writeBugReport(finding, getRunLine(stored, checker.getOptions()), *inputs.getAsString()));
}

Triaged forall::triage(Checker &checker, const Case &input, const TriageOptions &options) {
  Finding finding;
  Triaged result{confirm(checker, input, finding.isFlaky)};
  if (!isFailure(result.outcome.verdict))
    return result;
  auto isKnown = [&](const Signature &signature) {
    return options.known && options.known->find(signature);
  };
  Failure failure = blame(checker, input, result.outcome, isKnown).back();

  Clock::time_point start = Clock::now();
  Reducer reducer(checker, input, result.outcome, failure, isKnown, options.budget,
 /*keepsVerdict=*/!options.origin);
  if (options.origin)
    reducer.shrinkChoices(*options.origin, options.fault);
  reducer.shrinkIR();
  finding.reduceSeconds = secondsSince(start);

  // A reduced memory error may have depended on the state of the process.
  Case stored = dress(reducer.best, reducer.outcome.verdict, checker.getOptions());
  finding.outcome = confirm(checker, stored, finding.isFlaky);
  if (isFailure(finding.outcome.verdict)) {
    failure = reducer.failure;
  } else {
    finding.isFlaky = true;
    stored = dress(input, result.outcome.verdict, checker.getOptions());
    finding.outcome = result.outcome;
  }
  stored = dress(stored, finding.outcome.verdict, checker.getOptions());
  finding.files = {{"case.mlir", stored.text}, {"original.mlir", input.text}};
  finding.signatures = {failure.signature.widen()};
  finding.step = int(failure.step) + 1;
  finding.stepName = failure.stepName;
  finding.target = kLinkedTarget;
  finding.targetVersion = getLinkedVersion();
  finding.cause = findCause(checker, stored, failure);
  finding.id = strfmt("{0:x-10}", llvm::xxh3_64bits(finding.cause) >> 24);
  CaseSize size = measure(checker.getContext(), stored);
  finding.ops = int(size.ops);
  finding.largestDim = size.largestDim;
  if (!isKnown(failure.signature))
    gatherEvidence(checker, stored, failure, finding);
  result.finding = std::move(finding);
  return result;
}
