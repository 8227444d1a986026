// The commands that describe this installation.

#include "tools/Commands.h"

#include "check/Sandbox.h"
#include "compiler/Faults.h"
#include "compiler/Registration.h"
#include "core/Console.h"
#include "core/Installation.h"
#include "oracles/executors/Nvvm.h"
#include "oracles/executors/device/Sanitizer.h"
#include "store/KnownIssueFile.h"
#include "targets/external/Exchange.h"
#include "triage/Confirm.h"
#include "triage/StockTools.h"

#include "llvm/Support/Threading.h"

using namespace forall;
namespace json = llvm::json;

/// Prints `name` first on its line, or an object with the same fields.
static void printRow(bool asJson, StringRef name, StringRef description,
                     unsigned width) {
  if (asJson)
    consoleOut() << json::Value(
        json::Object{{"name", name}, {"description", description}});
  else if (description.empty())
    consoleOut() << name;
  else
    consoleOut() << llvm::left_justify(name, width) << " " << description;
  consoleOut() << "\n";
}

Action forall::addList(CLI::App &command) {
  struct Flags {
    std::string what;
    bool json = false;
  };
  auto flags = std::make_shared<Flags>();
  command.add_option("WHAT", flags->what)
      ->required()
      ->check(
          CLI::IsMember({"corpus", "executors", "families", "faults", "ops"}));
  command.add_flag("--json", flags->json, "Print JSON, one object per line");
  return [flags]() -> Expected<ExitCode> {
    if (flags->what == "corpus")
      printRow(flags->json, getCorpusDir(), "", 0);
    if (flags->what == "executors")
      for (const ExecutorInfo &info : getAllExecutors())
        printRow(flags->json, getName(info.executor), info.description, 7);
    if (flags->what == "families")
      for (const Family &family : getFamilies())
        printRow(flags->json, family.name, family.description, 15);
    if (flags->what == "faults")
      for (const Fault &fault : getFaults())
        printRow(flags->json, fault.name,
                 strfmt("{0} ({1})", fault.description, fault.family), 25);
    if (flags->what == "ops")
      for (const std::string &name : getSupportedOps(*createContext()))
        printRow(flags->json, name, "", 0);
    return ExitOk;
  };
}

/// Checks a case that must pass, and the same case with a fault that must not.
static Error testSelf(const Executors &executors) {
  auto context = createContext();
  Sandbox sandbox(*context, {.executors = executors});
  for (StringRef fault : {"", "wrong-loop-start"}) {
    Outcome outcome = checkCase(
        sandbox, {"self-test", generate(*findFamily("pair"),
                                        Choices::replay({}), {fault.str()})
                                   .text});
    if (fault.empty() ? !outcome.skipped.empty() || !outcome.is<Passed>()
                      : !outcome.isFailure())
      return makeError(strfmt("a {0} fusion got the verdict {1}: {2}",
                              fault.empty() ? "correct" : "faulty",
                              getName(outcome.getVerdict()),
                              outcome.message.text));
  }
  return Error::success();
}

Action forall::addDoctor(CLI::App &command) {
  auto asJson = std::make_shared<bool>(false);
  command.add_flag("--json", *asJson, "Print JSON, one object per line");
  return [asJson]() -> Expected<ExitCode> {
    ExitCode code = ExitOk;
    auto show = [&](StringRef name, const Twine &state) {
      printRow(*asJson, name, state.str(), 14);
    };
    auto showBroken = [&](StringRef name, Error error) {
      show(name, "BROKEN: " + toString(std::move(error)));
      code = ExitTrouble;
    };
    show("target", kLinkedTarget + ", MLIR " + getLinkedVersion());
    show("cores", Twine(llvm::hardware_concurrency().compute_thread_count()));
    for (const ExecutorInfo &info : getAllExecutors()) {
      StringRef name = getName(info.executor);
      Executors alone = {info.executor};
      auto warnings = alone.openGpus(CheckOptions().timeout, false);
      if (warnings.errorIsA<MissingGpu>()) {
        llvm::handleAllErrors(warnings.takeError(), [&](const MissingGpu &gpu) {
          show(name, "missing: " + gpu.reason);
        });
        continue;
      }
      if (Error error = warnings ? testSelf(alone) : warnings.takeError()) {
        showBroken(name, std::move(error));
        continue;
      }
      show(name, "ok" + (info.api ? " on " + alone.describeGpus() : "") +
                     ": a correct fusion passes, and a faulty one is caught");
      for (const std::string &warning : *warnings)
        show(name, "not using " + warning);
    }
    show("libdevice",
         findLibdevice().value_or(
             "missing: cuda and bundle skip kernels with math functions; "
             "install the CUDA toolkit, or set CUDA_HOME"));
    try {
      show("sanitizer", device::findSanitizer());
    } catch (const std::runtime_error &error) {
      show("sanitizer", Twine("missing, for --sanitize: ") + error.what());
    }

    Expected<KnownIssues> known = loadKnownIssues(findShippedKnownIssues());
    if (!known)
      showBroken("known issues", known.takeError());
    else
      show("known issues",
           strfmt("{0} in {1}", known->issues.size(), known->path));
    show("iree-opt", llvm::expectedToOptional(findProgram("iree-opt"))
                         .value_or("missing, for --target iree-opt: pip "
                                   "install iree-base-compiler"));
    for (StringRef tool : {"mlir-opt", "mlir-runner"})
      show(tool, findStockTool(tool).value_or(
                     "missing: findings are not confirmed with the stock "
                     "tools; install mlir-22-tools"));
    return code;
  };
}
