#include "triage/Triage.h"

#include "core/Files.h"
#include "targets/Schedule.h"
#include "triage/Reducer.h"
#include "triage/Shrink.h"
#include "triage/StockTools.h"

#include "mlir/Interfaces/TilingInterface.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace forall;
namespace json = llvm::json;

/// Checks `input` in several fresh processes. Gives a failure if any does.
static Outcome confirm(Sandbox &sandbox, const Case &input, bool &isFlaky) {
  constexpr int kNumRuns = 3;
  Outcome result;
  for (int run = 0; run < kNumRuns; ++run) {
    sandbox.restart();
    Outcome outcome = sandbox.probe(input);
    isFlaky |= run > 0 && outcome.verdict != result.verdict;
    if (!isFailure(result.verdict))
      result = std::move(outcome);
    if (result.verdict == Verdict::Hang)
      break;
  }
  sandbox.restart();
  return result;
}

/// A case that applies `tiling`, a transform op without its types, to the op
/// that is marked in `payload`.
static std::string writeTiling(StringRef payload, StringRef tiling) {
  return payload.str() + R"(
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {fuzz.tiled} in %root : (!transform.any_op) -> !transform.any_op
    %0:2 = transform.structured.)" +
         tiling.str() +
         R"( : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
})";
}

/// Runs in the child. Gives cases that do nothing but tile one loop of one op:
/// into small tiles, or if `forIdleThreads`, for more threads than it has work.
static json::Value writePlainTilings(CaseRunner &runner, const Case &input,
                                     const json::Value &forIdleThreads) {
  json::Array cases;
  if (runner.load(input))
    return cases;
  OwningOpRef<ModuleOp> module = runner.cloneUpTo(0);
  eraseSchedule(*module);
  module->walk([&](TilingInterface op) {
    op->setAttr("fuzz.tiled", UnitAttr::get(op.getContext()));
    std::string payload =
        "// ARGS: " + runner.getReferences().front().second.args + "\n" +
        printIR(*module);
    op->removeAttr("fuzz.tiled");
    std::string untiled;
    for (size_t loop = op.getLoopIteratorTypes().size(); loop > 0;
         --loop, untiled += "0, ") {
      if (*forIdleThreads.getAsBoolean())
        cases.push_back(jsonText(writeTiling(
            payload, "tile_using_forall %op num_threads [" + untiled + "32]")));
      else
        for (int size : {1, 2, 3})
          cases.push_back(jsonText(writeTiling(
              payload, strfmt("tile_using_for %op tile_sizes [{0}{1}]", untiled,
                              size))));
    }
  });
  return cases;
}

/// The first of `suspects` that `failure` has, and with which some op of
/// `reduced` goes wrong under plain tiling.
static StringRef findTilingFault(Sandbox &sandbox, const Case &reduced,
                                 const Failure &failure,
                                 ArrayRef<StringRef> suspects,
                                 bool forIdleThreads) {
  auto isSuspect = [&](StringRef trait) {
    return llvm::is_contained(failure.signature.traits, trait);
  };
  std::optional<json::Value> tilings;
  if (llvm::none_of(suspects, isSuspect) ||
      !(tilings = sandbox.ask(writePlainTilings, reduced, forIdleThreads)))
    return "";
  for (const json::Value &text : *tilings->getAsArray()) {
    Case tiling{reduced.name, text.getAsString()->str()};
    Outcome outcome = sandbox.probe(tiling, {}, /*withSim=*/false);
    if (forIdleThreads ? outcome.verdict != Verdict::Undefined
                       : !isFailure(outcome.verdict))
      continue;
    Failure plain = blame(sandbox, tiling, outcome, [](const Signature &) {
                      return false;
                    }).back();
    for (StringRef trait : suspects)
      if (isSuspect(trait) && llvm::is_contained(plain.signature.traits, trait))
        return trait;
  }
  return "";
}

/// Every fusion tiles ops. If an op that the failure needs goes wrong under
/// plain tiling too, then that is the cause, whichever step met it.
static std::string findCause(Sandbox &sandbox, const Case &reduced,
                             const Failure &failure) {
  const Signature &own = failure.signature;
  const CheckOptions &options = sandbox.getOptions();
  if (own.step == "split-reduction" || !options.pipeline.empty() ||
      options.script)
    return own.getCause();
  if (own.symptom == "wrong type" &&
      llvm::is_contained(own.traits, "cast-operand") &&
      !findTilingFault(sandbox, reduced, failure, {"pad"}, false).empty())
    return "any tiling: wrong type with cast-operand, pad";
  if (failure.outcome.executed.empty() && own.symptom != "wrong shape")
    return own.getCause();
  if (StringRef trait =
          findTilingFault(sandbox, reduced, failure,
                          {"floordiv-map", "mod-map", "reversed-map"}, false);
      !trait.empty())
    return "any tiling: wrong slices with " + trait.str();
  if (failure.outcome.verdict == Verdict::Undefined &&
      (llvm::is_contained(own.traits, "empty-slice") ||
       llvm::is_contained(own.traits, "num-threads")))
    if (StringRef trait =
            findTilingFault(sandbox, reduced, failure,
                            {"pack", "unpack", "compound-map"}, true);
        !trait.empty())
      return "any tiling: an empty tile goes out of bounds with " + trait.str();
  return own.getCause();
}

static json::Value printInputs(CaseRunner &runner, const Case &input,
                               const json::Value &) {
  constexpr size_t kMostCells = 256;
  std::string text;
  if (!runner.load(input))
    for (auto [number, argument] :
         llvm::enumerate(runner.getReferences().front().second.arguments))
      text +=
          strfmt("argument {0}:\n{1}\n", number,
                 argument.cells.size() <= kMostCells ? argument.print()
                                                     : "(too large to show)");
  return text;
}

/// `input` as it is stored: with a RUN line, and the verdict that it earns.
static Case dress(const Case &input, Verdict verdict,
                  const CheckOptions &options) {
  constexpr const char *kFilledComment = "// Check it with --fill-empty.\n";
  return {
      "case.mlir",
      strfmt("// RUN: {0}\n// FORMAT: {1}\n// EXPECT: {2}\n",
             getRunLine(input, options), kCaseFormat, getName(verdict)) +
          (options.fillsEmpty && !StringRef(input.text).contains(kFilledComment)
               ? kFilledComment
               : "") +
          input.withoutDirectives({"RUN", "FORMAT", "EXPECT", "FEATURES"})};
}

static json::Value respell(CaseRunner &runner, const Case &input,
                           const json::Value &) {
  if (runner.load(input))
    return "";
  return jsonText(
      runner.getOptions().target->respell(*runner.cloneUpTo(UINT_MAX)));
}

static void gatherEvidence(Sandbox &sandbox, const Case &stored,
                           const Failure &failure, Finding &finding) {
  auto addFile = [&](const char *name, const std::string &text) {
    if (!text.empty())
      finding.files[name] = text;
  };
  addFile("before.mlir", printAfter(sandbox, stored, failure.step));
  if (failure.outcome.verdict != Verdict::Hang)
    addFile("after.mlir", printAfter(sandbox, stored, failure.step + 1));
  addFile("replay.mlir",
          sandbox.ask(respell, stored).value_or("").getAsString()->str());
  sandbox.restart();
  StockRun stock = runStockTools(sandbox, stored, finding.outcome);
  finding.stockStatus = stock.status;
  finding.stockDetail = stock.detail;
  addFile("runner.mlir", stock.program);
  json::Value inputs = sandbox.ask(printInputs, stored).value_or("");
  addFile("bug-report.md",
          writeBugReport(finding, getRunLine(stored, sandbox.getOptions()),
                         *inputs.getAsString()));
}

Triaged forall::triage(Sandbox &sandbox, const Case &input,
                       const TriageOptions &options) {
  Finding finding;
  // Of a generated case, only the reduced form has to hang for the whole limit.
  llvm::SaveAndRestore timeout(sandbox.timeout);
  if (options.origin)
    sandbox.timeout = std::min(sandbox.timeout, kQuickTimeout);
  Triaged result{confirm(sandbox, input, finding.isFlaky)};
  if (!isFailure(result.outcome.verdict))
    return result;
  auto isKnown = [&](const Signature &signature) {
    return options.known && options.known->find(signature);
  };
  Failure failure = blame(sandbox, input, result.outcome, isKnown).back();

  Clock::time_point start = Clock::now();
  Reducer reducer(sandbox, input, result.outcome, failure, isKnown,
                  options.budget,
                  /*keepsVerdict=*/!options.origin);
  reducer.mustHold = options.mustHold;
  if (options.origin)
    reducer.shrinkChoices(*options.origin, options.fault);
  reducer.shrinkIR();
  finding.reduceSeconds = secondsSince(start);

  // A reduced memory error may have depended on the state of the process.
  sandbox.timeout = timeout.get();
  Case stored =
      dress(reducer.best, reducer.outcome.verdict, sandbox.getOptions());
  finding.outcome = confirm(sandbox, stored, finding.isFlaky);
  if (isFailure(finding.outcome.verdict)) {
    failure = reducer.failure;
  } else {
    finding.isFlaky = true;
    stored = dress(input, result.outcome.verdict, sandbox.getOptions());
    finding.outcome = result.outcome =
        confirm(sandbox, stored, finding.isFlaky);
    if (!isFailure(result.outcome.verdict))
      return result;
  }
  stored = dress(stored, finding.outcome.verdict, sandbox.getOptions());
  finding.files = {{"case.mlir", stored.text}, {"original.mlir", input.text}};
  finding.signatures = {failure.signature.widen()};
  finding.step = int(failure.step) + 1;
  finding.stepName = failure.stepName;
  finding.target = sandbox.getOptions().target->name;
  finding.targetVersion = sandbox.getOptions().target->version;
  finding.cause = findCause(sandbox, stored, failure);
  finding.id = digest(finding.cause);
  CaseSize size = measure(sandbox.getContext(), stored);
  finding.ops = int(size.ops);
  finding.largestDim = size.largestDim;
  if (!isKnown(failure.signature))
    gatherEvidence(sandbox, stored, failure, finding);
  result.finding = std::move(finding);
  return result;
}
