#include "check/Devices.h"

#include "compiler/lowering/Nvvm.h"
#include "core/ChildProcess.h"
#include "core/Files.h"
#include "core/Installation.h"
#include "oracles/device/Codec.h"
#include "oracles/kernels/Codegen.h"
#include "oracles/kernels/Host.h"
#include "targets/Diagnostics.h"

#include "llvm/Support/Base64.h"

using namespace mlir;
using namespace forall;
namespace json = llvm::json;

Expected<std::shared_ptr<device::GpuPool>>
forall::openGpus(double timeout, std::string &missing) {
  std::string worker = getOwnTool("forall-gpu-worker");
  try {
    if (llvm::sys::fs::can_execute(worker))
      return std::make_shared<device::GpuPool>(worker, timeout);
    missing = worker + " is missing";
  } catch (const device::BrokenDevice &error) {
    return makeError(error.what());
  } catch (const std::runtime_error &error) {
    missing = error.what();
  }
  return nullptr;
}

/// Consumes `lowered`, a result of `lowerToGpu`.
static Expected<device::Job> compile(const CaseRunner &runner, ModuleOp lowered,
                                     StringRef executor) {
  const Limits &limits = runner.getOptions().limits;
  std::vector<Execution> simulated;
  ChildProcess::enterPhase("sim");
  for (const auto &[name, reference] : runner.getReferences()) {
    func::FuncOp function = runner.findCounterpart(lowered, name);
    if (!function)
      return makeError("@" + name + " is gone, or takes other arguments");
    bool rounds =
        llvm::any_of(reference.execution.outputs, [](const Output &output) {
          return output.value.type.isFloat();
        });
    simulated.push_back(
        rounds ? Interpreter(function).run(reference.arguments, {limits})
               : Execution());
  }

  ChildProcess::enterPhase("codegen");
  DiagnosticLog log(lowered.getContext());
  auto explain = [&](StringRef fallback) {
    return makeError(log.toOutcome(Verdict::Error, fallback).message.text);
  };
  FailureOr<gpu::GPUModuleOp> kernels = lowerToNvvm(lowered);
  if (failed(kernels))
    return explain("the lowering to NVVM failed");
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module;
  if (Error error = translateKernels(*kernels, context).moveInto(module))
    return explain(toString(std::move(error)));

  device::Job job;
  for (auto [entry, run] : llvm::zip_equal(runner.getReferences(), simulated))
    if (Error error = planLaunches(runner.findCounterpart(lowered, entry.first),
                                   *module, entry.second, run, limits, job))
      return error;
  if (Error error = executor == "host" ? retargetToHost(*module)
                                       : emitPtx(*module).moveInto(job.code))
    return error;
  if (executor == "host")
    job.code = emitBitcode(*module);
  try {
    device::validate(job);
  } catch (const std::runtime_error &error) {
    return makeError(error.what());
  }
  return job;
}

json::Value forall::requestJob(StringRef executor) {
  return json::Object{{"executor", executor}};
}

json::Value forall::requestOriginalJob(StringRef executor, unsigned firstStep) {
  return json::Object{{"executor", executor}, {"first_step", firstStep}};
}

json::Value forall::compileJob(CaseRunner &runner, const Case &input,
                               const json::Value &request) {
  const json::Object &fields = *request.getAsObject();
  OwningOpRef<ModuleOp> lowered;
  if (std::optional<int64_t> firstStep = fields.getInteger("first_step")) {
    std::optional<Outcome> problem = runner.load(input, *firstStep);
    if (problem || (problem = runner.lowerOriginal(lowered)))
      return json::Object{{"problem", jsonText(problem->message.text)}};
  } else if (!(lowered = runner.cloneLowered())) {
    return nullptr;
  }
  Expected<device::Job> job =
      compile(runner, *lowered, *fields.getString("executor"));
  if (!job)
    return json::Object{{"problem", jsonText(toString(job.takeError()))}};
  return json::Object{{"job", llvm::encodeBase64(device::encode(*job))}};
}

std::optional<Compiled> forall::readJob(const json::Value &answer) {
  const json::Object *fields = answer.getAsObject();
  if (!fields)
    return std::nullopt;
  if (std::optional<StringRef> problem = fields->getString("problem"))
    return device::Result::skip("codegen", problem->str());
  std::vector<char> bytes;
  llvm::cantFail(llvm::decodeBase64(*fields->getString("job"), bytes));
  return device::decode<device::Job>({bytes.begin(), bytes.end()});
}

Devices::Devices(const CheckOptions &options)
    : options(options), host(openHost, options.timeout) {}

std::vector<device::Result>
Devices::run(StringRef executor, const std::vector<const device::Job *> &jobs) {
  return executor == "host" ? host.run(jobs) : options.gpus->run(jobs);
}

void Devices::record(Outcome &outcome, StringRef executor,
                     const device::Result &result,
                     const device::Job *job) const {
  if (!result.skipped.empty())
    return outcome.skip(executor, result.skipped, {result.message});
  bool passedSim = llvm::is_contained(outcome.executed, "sim");
  outcome.verdict = parseVerdict(result.verdict).value_or(Verdict::Error);
  outcome.stage = executor;
  outcome.message = {result.message};
  if (outcome.verdict != Verdict::Error)
    outcome.executed.push_back(executor.str());
  for (const std::string &note : result.notes)
    outcome.notes.push_back({note});
  if (!result.isFailure())
    return;
  if (passedSim)
    outcome.notes.push_back({"sim passes the same kernels, so code generation "
                             "may be what goes wrong on them"});
  if (executor == "cuda" && options.sanitizes)
    for (const std::string &opinion : options.gpus->sanitize(*job).notes)
      outcome.notes.push_back({opinion});
}
