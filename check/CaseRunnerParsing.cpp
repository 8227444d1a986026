// How `CaseRunner` turns the text of a case into a program and its steps.

#include "check/CaseRunner.h"

#include "core/ChildProcess.h"
#include "sources/dumps/Weights.h"
#include "targets/Diagnostics.h"
#include "targets/Schedule.h"
#include "targets/external/Exchange.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace forall;

/// Verifiers differ between releases, but all agree on dominance.
static OwningOpRef<ModuleOp> parsePrinted(MLIRContext &context,
                                          const Case &input, Outcome &problem,
                                          bool isOriginal) {
  OwningOpRef<ModuleOp> module;
  if (Error error =
          readFromTool(context, input.text, input.name).moveInto(module)) {
    problem = Outcome::make(Verdict::Unsupported,
                            "cannot read the IR: " + toString(std::move(error)))
                  .at(Stage::Input);
    return nullptr;
  }
  std::optional<Outcome> invalid = findInvalidIR(*module);
  if (!invalid || (!isOriginal && invalid->is(Breakage::UseBeforeDef)))
    return module;
  problem = std::move(*invalid).at(Stage::Input);
  problem.result = NotJudged{Reason::Unsupported};
  problem.message.text.insert(0, "our verifier rejects the IR: ");
  return nullptr;
}

OwningOpRef<ModuleOp> CaseRunner::parseText(const Case &input, Outcome &problem,
                                            bool verifies) const {
  std::optional<Outcome> unfit = screenText(input, options.maxDepth);
  if (!unfit && input.isPrinted) {
    OwningOpRef<ModuleOp> module =
        parsePrinted(context, input, problem, verifies);
    if (module && !options.weights.empty())
      Weights(options.weights).attachTo(*module);
    return module;
  }
  if (!unfit)
    return parseAnyDialect(context, input, problem, verifies);
  problem = std::move(*unfit);
  return nullptr;
}

bool CaseRunner::targetMayRead(const Case &input) const {
  return options.target->capabilities.readsText && !options.script &&
         !input.isPrinted && input.obstacle.empty() &&
         !screenText(input, options.maxDepth);
}

Compilation CaseRunner::requestEcho(const Case &input) const {
  return {.module = ModuleOp::create(UnknownLoc::get(&context)),
          .pipeline = kNoPasses.str(),
          .flags = input.driver == Driver::Opt ? input.flags
                                               : std::vector<std::string>(),
          .written = input};
}

/// A compiler may treat a named op otherwise than its generic form, so if one
/// side needs that form, both get it.
static void generalizeForBoth(ModuleOp module, const Target &own,
                              const Target &peer) {
  IRRewriter rewriter(module.getContext());
  module.walk([&](linalg::LinalgOp op) {
    if (!own.needsGeneralized(op) && !peer.needsGeneralized(op))
      return;
    op->removeDiscardableAttr(
        linalg::LinalgDialect::kMemoizedIndexingMapsAttrName);
    DictionaryAttr marks = op->getDiscardableAttrDictionary();
    rewriter.setInsertionPoint(op);
    if (std::optional<linalg::GenericOp> generic =
            linalg::generalizeNamedOp(rewriter, op))
      (*generic)->setDiscardableAttrs(marks);
  });
}

/// Our parser leaves an alias as it is inside an attribute that it does not
/// know.
static bool hasUnresolvedAlias(const Case &input, ModuleOp module) {
  static const llvm::Regex alias("#[A-Za-z_][A-Za-z0-9_]*[]>},) ]");
  StringRef text = input.text;
  return (text.starts_with("#") || text.contains("\n#")) &&
         (text.contains("#iree") || text.contains("#hal.")) &&
         alias.match(printIR(module));
}

std::optional<Outcome> CaseRunner::parse(const Case &input) {
  ChildProcess::enterStage(Stage::Input);
  loaded->clear();
  std::unique_ptr<Steps> &steps = loaded->steps;
  if (!input.obstacle.empty())
    return Outcome::lacking(
               "a RUN line that can be followed",
               {"this RUN line " + input.obstacle, input.name, input.runLine})
        .at(Stage::Input);
  Outcome problem;
  OwningOpRef<ModuleOp> module = parseText(input, problem);
  if (module && targetMayRead(input) && hasUnresolvedAlias(input, *module))
    module = nullptr;
  const std::shared_ptr<Target> &peer = options.peer;
  bool isAsWritten =
      input.isAsWritten && !(module && peer && peer->capabilities.readsText &&
                             peer->apply(requestEcho(input), compiling).stop);
  if ((isAsWritten || !module) && targetMayRead(input)) {
    Transformed echo = apply(requestEcho(input));
    ChildProcess::enterStage(Stage::Input);
    if (!echo.stop) {
      steps = Steps::createAsWritten(
          std::move(echo.module),
          module && !findStrayOp(*module) ? std::move(module) : nullptr, input);
      return std::nullopt;
    }
    // What only the linked MLIR can read is in its spelling, and is translated.
    problem = std::move(*echo.stop);
    isAsWritten = false;
  }
  if (!module)
    return problem;
  if (options.script) {
    OwningOpRef<ModuleOp> script = parseText(*options.script, problem);
    if (!script)
      return problem;
    if (!findSchedule(*script))
      return badInput(options.script->name + " has no @__transform_main");
    // The script may be another case, whose payload is not wanted.
    script->walk([](func::FuncOp function) { function.erase(); });
    eraseSchedule(*module);
    module->push_back(script.release());
  }
  if (Operation *stray = findStrayOp(*module))
    return Outcome::of(Reason::BadInput,
                       makeRemark(stray->getLoc(),
                                  strfmt("'{0}' is in the schedule, but is no "
                                         "transform op that is known here",
                                         stray->getName())))
        .at(Stage::Input);
  if (peer && !isAsWritten)
    generalizeForBoth(*module, *options.target, *peer);
  steps = Steps::create(std::move(module), input);
  return std::nullopt;
}

OwningOpRef<ModuleOp> CaseRunner::translate(const Case &input,
                                            std::string &pipeline) {
  pipeline = input.pipeline;
  if (!loadSteps(input) || getSteps().isMissing())
    return nullptr;
  OwningOpRef<ModuleOp> whole = getSteps().takeFirst(kAllSteps).module;
  if (findSchedule(*whole) || (*whole)->hasAttr(kForeignSchedule) ||
      !(pipeline.empty() || interpretsSchedule(pipeline)))
    return whole;
  if (!targetMayRead(input) ||
      !keepForeignSchedule(*whole, apply(requestEcho(input)).output))
    return nullptr;
  if (pipeline.empty())
    pipeline =
        anchorPipeline(StringRef(options.target->interpreter).ltrim('-'));
  return whole;
}
