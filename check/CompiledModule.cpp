#include "check/CompiledModule.h"

#include "check/ExpectedOutputs.h"
#include "compiler/IREECodegen.h"
#include "core/Files.h"
#include "core/Temporary.h"
#include "oracles/Compare.h"
#include "targets/external/Tool.h"

#include <cmath>

using namespace mlir;
using namespace forall;

namespace {
struct RunModule {
  Case model;
  ModuleOptions options;
  FORALL_FIELDS(model, options)

  ModuleVerdict serve(CaseRunner &runner) const;
  ModuleVerdict judge(const Reference &reference, const Limits &limits) const;
  /// Gives `actual` the results of a call, which are shaped like those of
  /// `like`.
  std::optional<Outcome> call(StringRef name, const GivenInputs &inputs,
                              const Execution &like, Execution &actual) const;
  Outcome notRun(Reason reason, const Twine &why) const;
  Outcome explainError(const Transcript &run) const;
};
} // namespace

std::optional<Executor> forall::chooseDriver(ArrayRef<std::string> flags,
                                             const Executors &executors) {
  auto has = [&](StringRef start, StringRef value) {
    return llvm::any_of(flags, [&](StringRef flag) {
      return flag.ltrim('-').starts_with(start) && flag.contains(value);
    });
  };
  if (has("compile-to", "") || has("compile-mode", ""))
    return std::nullopt;
  for (const ExecutorInfo &info : getAllExecutors())
    if (!info.ireeDriver.empty() && has("iree-hal-", info.ireeTarget) &&
        (executors.has(info.executor) || (executors.isAuto && !info.api)))
      return info.executor;
  return std::nullopt;
}

Outcome RunModule::notRun(Reason reason, const Twine &why) const {
  Outcome outcome = Outcome::make(Reason::Unsupported, why);
  if (options.driver)
    outcome.skipped[*options.driver] = reason;
  return outcome;
}

/// The outcome of a run that gave no results.
Outcome RunModule::explainError(const Transcript &run) const {
  std::string said = explainRuntimeLog(run.log);
  if (run.timedOut)
    return Outcome::make(FaultKind::Endless,
                         "the compiled module does not end");
  // An instruction that this processor lacks is no fault of the compiler.
  if (run.hasDied() && run.end != "signal SIGILL")
    return Outcome::make(Verdict::Undefined,
                         "the compiled module ends with " + run.end);
  if (shows(run.log, Sign::CallFailed) && !shows(run.log, Sign::CallDoesNotFit))
    return Outcome::make(Verdict::Undefined,
                         "the compiled module fails: " + said);
  return notRun(Reason::Runtime,
                "iree-run-module ends with " + run.end + ": " + said);
}

std::optional<Outcome> RunModule::call(StringRef name,
                                       const GivenInputs &inputs,
                                       const Execution &like,
                                       Execution &actual) const {
  if (!options.driver)
    return notRun(Reason::Lowering, "there is no device for it");
  if (options.runtime.empty())
    return notRun(Reason::Lowering,
                  "there is no iree-run-module beside the compiler; it is in "
                  "the package iree-base-runtime");
  TemporaryFolder folder;
  Error error = folder.create();
  if (error || (error = writeFile(folder.path + "/model.vmfb", options.module)))
    return notRun(Reason::Lowering, toString(std::move(error)));
  // A model from torch is wrapped by one that waits for it.
  name.consume_back(kAsyncSuffix);
  std::vector<std::string> flags = {
      "--module=" + folder.path + "/model.vmfb", "--function=" + name.str(),
      "--device=" + getInfo(*options.driver).ireeDriver.str()};
  for (const std::string &file : options.parameters)
    flags.push_back("--parameters=" + file);
  for (auto [number, input] : llvm::enumerate(inputs)) {
    const RawTensor &raw = input.value;
    std::string path = strfmt("{0}/input-{1}.bin", folder.path, number);
    if ((error = writeFile(path, raw.bytes)))
      return notRun(Reason::Lowering, toString(std::move(error)));
    flags.push_back("--input=" + (raw.type.empty() ? raw.bytes
                                  : raw.bytes.empty()
                                      ? raw.describe()
                                      : raw.describe() + "=@" + path));
  }
  auto getPath = [&](size_t number) {
    return strfmt("{0}/output-{1}.bin", folder.path, number);
  };
  for (size_t number : llvm::seq(like.outputs.size()))
    flags.push_back("--output=@" + getPath(number));
  Tool runtime{options.runtime, options.timeout};
  runtime.hasStarted = true;
  runtime.mostBytes = SIZE_MAX;
  if (Transcript run = runtime.runOnce(flags, ""); run.code != 0)
    return explainError(run);

  for (auto [number, expected] : llvm::enumerate(like.outputs)) {
    std::optional<RawTensor> raw =
        RawTensor::encode({expected.value.type, expected.value.shape});
    if (!raw)
      return notRun(Reason::Lowering, expected.name + " cannot be read");
    if ((error = readFile(getPath(number)).moveInto(raw->bytes)))
      return notRun(Reason::Runtime, toString(std::move(error)));
    // IREE narrows f64 unless it is told not to.
    if ((error = raw->decode().moveInto(
             actual.outputs.emplace_back(expected.name).value)))
      return raw->type == "f64"
                 ? notRun(Reason::Lowering, toString(std::move(error)))
                 : Outcome::make(Verdict::Mismatch,
                                 expected.name + " has another size: " +
                                     toString(std::move(error)));
  }
  return std::nullopt;
}

/// The results of `reference` that a caller gets, unless they cannot be handed
/// over.
static std::optional<Execution> keepResults(const Reference &reference) {
  func::FuncOp function = reference.function;
  if (!llvm::all_of(function.getResultTypes(), llvm::IsaPred<TensorType>))
    return std::nullopt;
  return Execution{.outputs = ArrayRef(reference.execution.outputs)
                                  .take_front(function.getNumResults())};
}

static std::optional<GivenInputs> encodeArguments(const Reference &reference) {
  func::FuncOp function = reference.function;
  GivenInputs inputs;
  for (auto [number, argument, type] :
       llvm::enumerate(reference.arguments, function.getArgumentTypes())) {
    std::optional<RawTensor> raw = RawTensor::encode(argument);
    if (!raw || function.getArgAttr(number, kArgumentName))
      return std::nullopt;
    inputs.push_back({"", isa<TensorType>(type)
                              ? std::move(*raw)
                              : RawTensor{.bytes = argument.type.print(
                                              argument.cells.front())}});
  }
  return inputs;
}

/// Gives `actual` the subnormal results that IREE's code flushes to zero.
/// Returns the largest difference that is left, as a share of the largest
/// result.
static double restoreSubnormals(const Execution &expected, Execution &actual) {
  double error = 0;
  for (auto [want, have] : llvm::zip(expected.outputs, actual.outputs)) {
    const ElementType &type = want.value.type;
    if (!type.isFloat())
      continue;
    double least = std::ldexp(
               1, llvm::APFloat::semanticsMinExponent(*type.semantics)),
           largest = 0, distance = 0;
    for (auto [before, after] : llvm::zip(want.value.cells, have.value.cells)) {
      if (before.poison || !std::isfinite(before.asFloat()))
        continue;
      if (after.asFloat() == 0 && before.asFloat() != 0 &&
          std::abs(before.asFloat()) < least)
        after = before;
      largest = std::max(largest, std::abs(before.asFloat()));
      distance = std::isnan(after.asFloat())
                     ? INFINITY
                     : std::max(distance,
                                std::abs(before.asFloat() - after.asFloat()));
    }
    error = std::max(error, largest > 0 ? distance / largest : distance);
  }
  return error;
}

static Outcome orPass(std::optional<Outcome> found) {
  return std::move(found).value_or(Outcome::make(
      Passed{Strength::Tested, "it ran on one input", {}, /*runs=*/1}, ""));
}

ModuleVerdict RunModule::judge(const Reference &reference,
                               const Limits &limits) const {
  std::optional<Execution> own = keepResults(reference);
  if (!own)
    return {
        notRun(Reason::Lowering, "the model has an output that is no tensor")};
  OpenRounding rounding(*reference.interpreter, reference.arguments,
                        reference.getRunOptions(limits), reference.execution);
  // A caller does not see the other outputs, such as globals.
  auto judgeResults = [&](Execution results) -> Outcome {
    // A range that is not vague may admit as much.
    constexpr double kMostOpenError = 1.0 / 16;
    bool isClose = restoreSubnormals(*own, results) <= kMostOpenError;
    llvm::append_range(
        results.outputs,
        ArrayRef(reference.execution.outputs).drop_front(own->outputs.size()));
    results.calls = reference.execution.calls;
    OpenRounding::Answer answer = rounding.judge(results, /*mayBeFar=*/true);
    const Program &program = reference.interpreter->getProgram();
    if (answer.found &&
        (!program.imprecise.empty() || !program.madeUp.empty() ||
         llvm::is_contained(program.assumes, kElidedAssumption)))
      return notRun(Reason::Lowering, "the results differ, but the model does "
                                      "not say all that it computes: " +
                                          answer.found->message.text);
    if (answer.isVague ? !isClose
                       : answer.found && !answer.found->isFailure()) {
      Outcome doubt =
          notRun(Reason::Lowering, "the results differ, but the model leaves "
                                   "rounding too open to tell if they may");
      if (!isClose)
        doubt.result = NotJudged{Reason::MayDiffer};
      return doubt;
    }
    return orPass(std::move(answer.found));
  };

  ModuleVerdict verdict;
  Execution actual;
  std::optional<GivenInputs> inputs =
      options.inputs.empty() ? encodeArguments(reference) : options.inputs;
  std::optional<Outcome> obstacle =
      inputs ? call(func::FuncOp(reference.function).getName(), *inputs, *own,
                    actual)
             : notRun(Reason::Lowering, "an argument cannot be handed over");
  if (!obstacle)
    verdict.error = restoreSubnormals(*own, actual);
  verdict.ofModule = verdict.run = obstacle ? *obstacle : judgeResults(actual);
  if (options.expected.empty())
    return verdict;

  Expected<Execution> wanted =
      model.inputs.empty() && !reference.arguments.empty()
          ? makeError("--expected_output needs an --input for each argument")
      : options.expected.size() == own->outputs.size()
          ? readResults(options.expected, &*own)
          : makeError(strfmt("the model has {0} results, but {1} are expected",
                             own->outputs.size(), options.expected.size()));
  if (!wanted) {
    verdict.ofModule = verdict.ofModel =
        Outcome::make(Reason::UnfitInputs, toString(wanted.takeError()));
    return verdict;
  }
  if (!obstacle)
    verdict.ofModule = orPass(compareLoosely(*wanted, actual));
  own->history = reference.execution.history;
  verdict.ofModel = orPass(compareLoosely(*wanted, *own));
  // The framework may round in any way that the model leaves open.
  if (verdict.ofModel.is(FaultKind::WrongValue))
    if (Outcome open = judgeResults(std::move(*wanted));
        !open.isFailure() && !open.is(Reason::MayDiffer))
      verdict.ofModel = std::move(open);
  return verdict;
}

ModuleVerdict RunModule::serve(CaseRunner &runner) const {
  std::optional<Outcome> problem = runner.load(model);
  Stage stage = options.driver ? getStage(*options.driver) : Stage::Interp;
  ChildProcess::enterStage(stage);
  if (!problem && llvm::any_of(llvm::make_second_range(runner.getReferences()),
                               std::mem_fn(&Reference::isSampled)))
    problem = Outcome::make(Reason::Unsupported,
                            "the model is too large to run whole");
  ModuleVerdict verdict;
  if (problem) {
    verdict.ofModule = verdict.ofModel = verdict.run =
        notRun(Reason::Lowering, problem->message.text);
    Execution actual;
    if (auto wanted =
            llvm::expectedToOptional(readResults(options.expected, nullptr));
        wanted && !options.expected.empty()) {
      std::optional<Outcome> obstacle =
          call(options.function, options.inputs, *wanted, actual);
      verdict.ofModule =
          orPass(obstacle ? obstacle : compareLoosely(*wanted, actual));
    }
  } else {
    for (const auto &[name, reference] : runner.getReferences()) {
      verdict = judge(reference, runner.getOptions().limits);
      verdict.run.function = name;
      verdict.run.args = reference.args;
      if (!verdict.run.is<Passed>())
        break;
    }
  }
  verdict.ofModel.stage = Stage::Interp;
  for (Outcome *outcome : {&verdict.run, &verdict.ofModule}) {
    outcome->stage = stage;
    if (options.driver && !outcome->is<NotJudged>())
      outcome->executed = {*options.driver};
  }
  return verdict;
}

ModuleVerdict forall::runCompiledModule(Sandbox &sandbox, const Case &model,
                                        ModuleOptions options) {
  if (options.inputs.empty())
    options.inputs = model.inputs;
  Answer<ModuleVerdict> answer =
      sandbox.ask(RunModule{model, std::move(options)});
  return answer.value_or(
      ModuleVerdict{answer.death, 0, answer.death, answer.death});
}
