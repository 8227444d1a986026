#include "campaign/Evaluator.h"

#include "compiler/lowering/Lowering.h"
#include "core/ChildProcess.h"
#include "oracles/Compare.h"
#include "targets/Diagnostics.h"
#include "targets/Schedule.h"

#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace forall;

Expected<Executors> Executors::parse(StringRef list) {
  Executors chosen{false, false};
  for (StringRef item : llvm::split(list, ',')) {
    StringRef name = item.trim();
    if (name == "host" || name == "cuda")
      return makeError("--exec " + name +
                       " is not in this release, which has interp and sim");
    if (name != "auto" && name != "interp" && name != "sim")
      return makeError("--exec takes auto, interp or sim, not '" + name + "'");
    chosen.interp |= name != "sim";
    chosen.sim |= name != "interp";
  }
  return chosen;
}

static Outcome at(StringRef stage, Outcome outcome) {
  outcome.stage = stage;
  return outcome;
}

static Outcome badInput(const Twine &message) {
  return at("input", Outcome::make(Verdict::BadInput, message));
}

OwningOpRef<ModuleOp> forall::parseCase(MLIRContext &context, const Case &input,
                                        Outcome &problem) {
  DiagnosticLog log(&context);
  auto module = parseSourceString<ModuleOp>(input.text, ParserConfig(&context),
                                            input.name);
  if (!module)
    problem = at("input", log.toOutcome(Verdict::BadInput, "cannot parse it"));
  return module;
}

std::string forall::printIR(Operation *op) {
  std::string text;
  llvm::raw_string_ostream os(text);
  op->print(os, OpPrintingFlags().useLocalScope());
  return StringRef(text).rtrim().str() + "\n";
}

static OwningOpRef<ModuleOp> clonePayload(ModuleOp module) {
  OwningOpRef<ModuleOp> payload = module.clone();
  eraseSchedule(*payload);
  return payload;
}

static bool isSame(ModuleOp lhs, ModuleOp rhs) {
  return OperationEquivalence::isEquivalentTo(
      lhs, rhs, OperationEquivalence::IgnoreLocations);
}

std::optional<Outcome> Evaluator::parse(const Case &input) {
  Outcome problem;
  if (!(module = parseCase(context, input, problem)))
    return problem;
  if (!options.script)
    return std::nullopt;
  OwningOpRef<ModuleOp> script = parseCase(context, *options.script, problem);
  if (!script)
    return problem;
  if (!findSchedule(*script))
    return badInput(options.script->name + " has no @__transform_main");
  // The script may be another case, whose payload is not wanted.
  script->walk([](func::FuncOp function) { function.erase(); });
  eraseSchedule(*module);
  module->push_back(script.release());
  return std::nullopt;
}

std::optional<Outcome> Evaluator::runOriginal(const Directives &directives) {
  ChildProcess::enterPhase("reference");
  SmallVector<func::FuncOp> functions = getEntryPoints(*original);
  if (functions.empty())
    return badInput("there is no func.func with a body");
  // ARGS is for each function that it has the right length for.
  auto fits = [&](func::FuncOp function) {
    return directives.args &&
           directives.args->size() == function.getNumArguments();
  };
  for (func::FuncOp function : functions) {
    bool takesArgs = fits(function) || llvm::none_of(functions, fits);
    Reference reference = runReference(
        function, takesArgs ? directives.args : std::nullopt, options.limits);
    if (reference.problem) {
      reference.problem->args = reference.args;
      if (functions.size() > 1)
        reference.problem->notes.push_back({"in @" + function.getName().str()});
      return at("reference", *reference.problem);
    }
    references.emplace_back(function.getName(), std::move(reference));
  }
  return std::nullopt;
}

std::optional<Outcome> Evaluator::load(const Case &input, unsigned firstStep) {
  if (loaded == std::tie(input.name, input.text, firstStep))
    return std::nullopt;
  ChildProcess::enterPhase("input");
  loaded.reset();
  references.clear();
  Expected<Directives> directives = input.parseDirectives();
  if (!directives)
    return badInput(toString(directives.takeError()));
  if (std::optional<Outcome> problem = parse(input))
    return problem;
  if (firstStep == 0) {
    original = clonePayload(*module);
  } else {
    Transformed earlier = applyLinked(cloneUpTo(firstStep), "");
    if (earlier.stop)
      return badInput("the earlier steps give no program to start from");
    original = std::move(earlier.module);
  }
  if (std::optional<Outcome> problem = runOriginal(*directives))
    return problem;
  loaded = {input.name, input.text, firstStep};
  return std::nullopt;
}

OwningOpRef<ModuleOp> Evaluator::cloneUpTo(unsigned count) const {
  OwningOpRef<ModuleOp> copy = module.get().clone();
  keepSteps(*copy, count);
  return copy;
}

/// Whether `function` can take the arguments that `reference` ran on.
static bool accepts(func::FuncOp function, const Reference &reference) {
  return llvm::equal(function.getArgumentTypes(), reference.arguments,
                     [](Type type, const Tensor &argument) {
                       auto shaped = dyn_cast<ShapedType>(type);
                       return ElementType::get(type) == argument.type &&
                              (shaped
                                   ? !shaped.hasRank() ||
                                         succeeded(verifyCompatibleShape(
                                             shaped.getShape(), argument.shape))
                                   : argument.shape.empty());
                     });
}

std::optional<Outcome> Evaluator::interpret(ModuleOp version) const {
  SmallVector<func::FuncOp> functions = getEntryPoints(version);
  for (const auto &[name, reference] : references) {
    auto *found = llvm::find_if(functions, [&](func::FuncOp function) {
      return function.getName() == name ||
             (functions.size() == 1 && references.size() == 1);
    });
    if (found == functions.end() || !accepts(*found, reference))
      return Outcome::make(Verdict::Unsupported,
                           "'func.func' @" + name +
                               " is gone, or takes other arguments");
    std::optional<Outcome> failure = forall::compare(
        reference.execution,
        Interpreter(*found).run(reference.arguments, {options.limits}));
    if (!failure)
      continue;
    failure->args = reference.args;
    if (references.size() > 1)
      failure->notes.push_back({"in @" + name});
    return failure;
  }
  return std::nullopt;
}

/// Lowers `version` in place and runs it. What cannot be lowered is
/// `unsupported`.
std::optional<Outcome> Evaluator::simulate(ModuleOp version) const {
  ChildProcess::enterPhase("lower");
  DiagnosticLog log(&context);
  if (failed(lowerToGpu(version)))
    return at("lower", log.toOutcome(Verdict::Unsupported, "lowering failed"));
  if (std::optional<Outcome> invalid = findInvalidIR(version)) {
    invalid->verdict = Verdict::Unsupported;
    return at("lower", *invalid);
  }
  ChildProcess::enterPhase("sim");
  std::optional<Outcome> failure = interpret(version);
  return failure ? std::optional(at("sim", *failure)) : std::nullopt;
}

Outcome Evaluator::judge(OwningOpRef<ModuleOp> version, bool withSim) {
  Outcome passed = at("interp", Outcome::make(Verdict::Pass, ""));
  auto conclude = [&](Outcome outcome) {
    outcome.executed = passed.executed;
    if (outcome.args.empty())
      outcome.args = references.front().second.args;
    return outcome;
  };
  if (options.executors.interp) {
    ChildProcess::enterPhase("interp");
    std::optional<Outcome> failure = interpret(*version);
    if (!failure || isFailure(failure->verdict))
      passed.executed.emplace_back("interp");
    if (failure)
      return conclude(at("interp", *failure));
  }
  if (!options.executors.sim || (!withSim && options.executors.interp))
    return conclude(passed);

  // Why `sim` has nothing to say.
  std::optional<Outcome> obstacle;
  if (!isGpuMapped(*version)) {
    if (options.executors.interp)
      return conclude(passed);
    obstacle =
        Outcome::make(Verdict::Unsupported, "no loop is mapped to a GPU");
  } else if (skipsSim) {
    obstacle =
        Outcome::make(Verdict::Unsupported, "lowering crashes on the original");
  } else if (std::optional<Outcome> failure = simulate(*version); !failure) {
    passed.executed.emplace_back("sim");
    return conclude(at("sim", passed));
  } else if (!isFailure(failure->verdict)) {
    obstacle = failure;
  } else if ((obstacle = simulate(*OwningOpRef(original->clone())))) {
    obstacle->verdict = Verdict::Unsupported;
    obstacle->message.text.insert(0,
                                  "the original does not survive lowering: ");
  } else {
    passed.executed.emplace_back("sim");
    return conclude(*failure);
  }
  if (!options.executors.interp)
    return conclude(at("lower", *obstacle));
  obstacle->message.text.insert(0, "sim was skipped: ");
  passed.notes.push_back(obstacle->message);
  return conclude(passed);
}

Outcome Evaluator::checkUpTo(unsigned count, bool isLast) {
  Transformed result = applyLinked(cloneUpTo(count), options.pipeline);
  Outcome outcome;
  if (result.stop) {
    outcome = *result.stop;
    outcome.args = references.front().second.args;
    // Broken use lists make even the destruction of the IR unsafe.
    if (outcome.verdict == Verdict::InvalidIR)
      (void)result.module.release();
  } else if (isSame(*original, *result.module)) {
    outcome = result.refusal;
  } else {
    outcome = judge(std::move(result.module), isLast);
  }
  outcome.warnings = std::move(result.warnings);
  return outcome;
}

Outcome Evaluator::check(const Case &input, StepRange steps) {
  if (std::optional<Outcome> problem = load(input, steps.begin))
    return *problem;
  if (!options.pipeline.empty())
    return checkUpTo(UINT_MAX, /*isLast=*/true);
  if (!findSchedule(*module))
    return badInput("there is no @__transform_main; add a schedule, or give "
                    "--script or --pass-pipeline");
  if (steps.end == UINT_MAX && options.executors.interp)
    for (unsigned count : getCheckpoints(*module))
      if (count > steps.begin)
        if (Outcome outcome = checkUpTo(count, /*isLast=*/false);
            getExitCode(outcome.verdict) != ExitOk)
          return outcome;
  return checkUpTo(steps.end, /*isLast=*/true);
}

Outcome Evaluator::compare(const Case &before, const Case &after) {
  if (std::optional<Outcome> problem = load(before))
    return *problem;
  ChildProcess::enterPhase("input");
  OwningOpRef<ModuleOp> version;
  {
    DiagnosticLog log(&context);
    version = parseSourceString<ModuleOp>(
        after.text, ParserConfig(&context, /*verifyAfterParse=*/false),
        after.name);
    if (!version)
      return at("input", log.toOutcome(Verdict::BadInput, "cannot parse it"));
  }
  eraseSchedule(*version);
  if (std::optional<Outcome> invalid = findInvalidIR(*version))
    return at("verify", *invalid);
  if (getEntryPoints(*version).empty())
    return badInput(after.name + " has no func.func with a body");
  if (isSame(*original, *version))
    return at("transform", Outcome::make(Verdict::Declined,
                                         "the two programs are the same"));
  return judge(std::move(version), /*withSim=*/true);
}

Outcome Evaluator::checkOriginalUnderSim(const Case &input) {
  if (std::optional<Outcome> problem = load(input))
    return *problem;
  return simulate(*OwningOpRef(original->clone()))
      .value_or(Outcome::make(Verdict::Pass, ""));
}
