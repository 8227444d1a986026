#include "triage/RunScripts.h"

#include "check/CompiledModule.h"
#include "core/Config.h"
#include "core/Files.h"
#include "core/Installation.h"
#include "core/Temporary.h"
#include "targets/Schedule.h"
#include "targets/external/Tool.h"
#include "triage/Spelling.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace mlir;
using namespace forall;

/// Larger inputs would swamp a report.
constexpr int64_t kMostWrittenCells = 4096;

static bool canBeWritten(const Tensor &tensor) {
  return countElements(tensor.shape) <= kMostWrittenCells &&
         llvm::none_of(tensor.cells, std::mem_fn(&Scalar::poison));
}

namespace {
/// Gives the case with a `@main` that prints the element `point` of the output
/// `name`.
struct WriteRunner {
  Case input;
  std::string name;
  Shape point;
  FORALL_FIELDS(input, name, point)

  std::string serve(CaseRunner &runner) const {
    if (runner.load(input) || runner.getReferences().size() != 1)
      return "";
    const Reference &reference = runner.getReferences().front().second;
    OwningOpRef<ModuleOp> module =
        runner.getSteps().takeFirst(kAllSteps).module;
    SmallVector<func::FuncOp> functions = getEntryPoints(*module);
    if (functions.size() != 1 || functions[0]->getParentOp() != *module ||
        functions[0].getNumArguments() != reference.arguments.size() ||
        !llvm::all_of(reference.arguments, canBeWritten))
      return "";
    if (functions[0].getName() == "main")
      functions[0].setName("f");
    std::string text;
    for (Operation &op : *module)
      text += printIR(&op);
    return text + "func.func @main() {\n" +
           writeCall(functions[0], functions[0].getName(), "computed",
                     reference, name, point) +
           "  return\n}\n";
  }
};

/// Gives the flags of iree-run-module for the model's inputs and results.
struct WriteRunFlags {
  Case model;
  FORALL_FIELDS(model)

  std::vector<std::string> serve(CaseRunner &runner) const {
    if (runner.load(model) || runner.getReferences().size() != 1)
      return {};
    const auto &[name, reference] = runner.getReferences().front();
    std::vector<std::string> flags = {"--function=" + name};
    auto add = [&](StringRef flag, const Tensor &tensor) {
      std::optional<RawTensor> raw = RawTensor::encode(tensor);
      if (raw && canBeWritten(tensor))
        flags.push_back(
            strfmt("--{0}={1}={2}", flag, raw->describe(),
                   joined(llvm::map_range(tensor.cells,
                                          [&](Scalar cell) {
                                            return tensor.type.print(cell);
                                          }),
                          ",")));
      return raw && canBeWritten(tensor);
    };
    bool isWhole =
        llvm::all_of(reference.arguments,
                     [&](const Tensor &own) { return add("input", own); }) &&
        llvm::all_of(reference.execution.outputs, [&](const Output &own) {
          return add("expected_output", own.value);
        });
    return isWhole ? flags : std::vector<std::string>();
  }
};
} // namespace

static std::string quoteForShell(StringRef word) {
  return "'" + replaced(word, "'", "'\\''") + "'";
}

Transcript Script::run(const Target &target, const std::string &shell) const {
  TemporaryFolder folder;
  if (Error error = folder.create())
    return {.log = toString(std::move(error))};
  std::map<std::string, std::string> all = files;
  all["script"] = text;
  // The target may be a script that runs the real stock tool.
  std::string path = llvm::sys::Process::GetEnv("PATH").value_or("");
  for (auto [name, program] :
       {std::pair<std::string, llvm::SmallString<128>>(target.stockTool,
                                                       target.program),
        {kIreeCompile.str(), StringRef(target.toolchain.compiler)},
        {"iree-run-module", StringRef(target.toolchain.runtime)}})
    if (!program.empty() && !llvm::sys::fs::make_absolute(program))
      all["bin/" + name] = strfmt("#!/bin/sh\nPATH={0} exec {1} \"$@\"\n",
                                  quoteForShell(path), quoteForShell(program));
  for (const auto &[name, contents] : all) {
    if (Error error = writeFile(folder.path + "/" + name, contents))
      return {.log = toString(std::move(error))};
    (void)llvm::sys::fs::setPermissions(folder.path + "/" + name,
                                        llvm::sys::fs::owner_all);
  }
  return Tool{
      .path = shell,
      .environment = {strfmt("PATH={0}/bin:{1}:{2}:/usr/bin:/bin", folder.path,
                             kLlvmToolsDir, getOwnTool(""))}}
      .runOnce({folder.path + "/script"}, "");
}

constexpr StringRef kScriptStart =
    "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n";

StockRun forall::showWithRunner(Sandbox &sandbox, const Case &input,
                                const Outcome &outcome) {
  const OutputReport &output = *outcome.as<Miscompiled>().output;
  auto wrong = llvm::find_if(output.cells, [](const CellReport &cell) {
    return cell.state != "equal" && cell.state != "free";
  });
  if (wrong == output.cells.end() || output.name.starts_with("@") ||
      !findStockTool("mlir-runner"))
    return {.detail =
                "mlir-runner is not installed, or cannot print that output"};
  Shape point = delinearize(output.firstCell + (wrong - output.cells.begin()),
                            output.shape);
  Case pinned = input;
  if (outcome.as<Miscompiled>().inputs != Inputs::First)
    pinned.text =
        "// ARGS: " + outcome.args + "\n" + input.withoutDirectives({"ARGS"});
  std::string program =
      sandbox.ask(WriteRunner{pinned, output.name, point}).value_or("");
  if (program.empty())
    return {.detail = "it is not one function with small inputs"};

  std::string steps = getRunLine(input, sandbox.getOptions());
  // A step such as `pack_greedily` makes those ops too.
  bool needsScript =
      llvm::any_of(ArrayRef<StringRef>{"pack", "softmax"}, [&](StringRef op) {
        return StringRef(program + steps).contains(op);
      });
  if (needsScript)
    program += kCpuLoweringScript;
  std::string lower = strfmt(
      "mlir-opt {0}--pass-pipeline='builtin.module({1}{2}{3})'",
      StringRef(program).contains("iree") ? "--allow-unregistered-dialect "
                                          : "",
      needsScript ? "transform-interpreter{entry-point=lower}," : "",
      StringRef(program).contains("transform.named_sequence")
          ? "test-transform-dialect-erase-schedule,"
          : "",
      kCpuPipeline);
  StockRun result;
  result.script = strfmt(
      "{0}libs=${{LLVM_LIBRARY_DIR:-{1}}\nrun() {{\n  {2} |\n"
      "    mlir-runner -entry-point-result=void "
      "-shared-libs=\"$libs/libmlir_runner_utils.so,$libs/"
      "libmlir_c_runner_utils.so\"\n}\n"
      "echo 'Original:'\nrun <runner.mlir\necho 'Transformed:'\n{3} | run\n",
      kScriptStart, kLlvmLibraryDir, lower,
      replaced(replaced(steps, " %s", " runner.mlir"), "%%", "%"));
  // The script names the stock tool, which here has to be the target.
  const Target &target = *sandbox.getOptions().target;
  StockRun tried = result;
  if (llvm::SmallString<128> path(target.program);
      !path.empty() && !llvm::sys::fs::make_absolute(path))
    tried.script = replaced(result.script, target.stockTool + " runner.mlir",
                            quoteForShell(path) + " runner.mlir");
  Transcript run =
      Script{tried.script, {{"runner.mlir", program}}}.run(*getLinkedTarget());
  auto [before, after] = StringRef(run.output).split("Transformed:\n");
  before = before.split('\n').second;
  if (run.code != 0)
    return {"not-lowerable",
            StringRef(run.log).ltrim().split('\n').first.take_front(200).str()};
  double printed = 0, wanted = 0;
  StringRef line = before.split('\n').first;
  bool isReference = outcome.as<Miscompiled>().inputs != Inputs::First ||
                     (llvm::to_float(line.split(": ").second, printed) &&
                      llvm::to_float(wrong->expected, wanted) &&
                      std::abs(printed - wanted) <= 1e-3 * std::abs(wanted));
  if (before == after || !isReference)
    return outcome.getVerdict() == Verdict::Mismatch &&
                   outcome.as<Miscompiled>().inputs == Inputs::First
               ? StockRun{"not-confirmed", StringRef(run.output).trim().str()}
               : StockRun{.detail = "a sequential run on the first inputs does "
                                    "not show it"};
  result.status = "confirmed";
  result.detail = StringRef(run.output).trim();
  result.program =
      strfmt("// RUN: {0} \\\n// RUN: | {1} \\\n"
             "// RUN: | mlir-runner -entry-point-result=void "
             "-shared-libs=%mlir_runner_utils,%mlir_c_runner_utils \\\n"
             "// RUN: | FileCheck %s --match-full-lines\n// CHECK: {2}\n{3}",
             steps, lower, line, program);
  return result;
}

StockRun forall::showWithRuntime(Sandbox &sandbox, const Case &model) {
  StockRun result{.detail = "it shows in the compiler's IR"};
  std::vector<std::string> flags =
      sandbox.ask(WriteRunFlags{model}).value_or(std::vector<std::string>());
  if (flags.empty())
    return result;
  const CheckOptions &options = sandbox.getOptions();
  bool hasPasses = model.driver == Driver::Opt,
       isForCpu =
           hasPasses || chooseDriver(model.flags, {Executor::Host}).has_value();
  StringRef device = isForCpu ? "local-sync"
                     : StringRef(joined(model.flags)).contains("=cuda") ? "cuda"
                                                                        : "hip";
  std::string compile =
      "iree-compile case.mlir " +
      joined(llvm::map_range(model.flags, quoteForShell), " ");
  if (hasPasses)
    compile =
        replaced(replaced(getRunLine(model, options), " %s", " case.mlir"),
                 "%%", "%") +
        " |\n  iree-compile - --iree-hal-target-device=local "
        "--iree-hal-local-target-device-backends=llvm-cpu "
        "--iree-llvmcpu-target-cpu=generic";
  result.script =
      strfmt("{0}{1} -o model.vmfb\niree-run-module --module=model.vmfb "
             "--device={2} \\\n  {3}\n",
             kScriptStart, compile, device,
             joined(llvm::map_range(flags, quoteForShell), " \\\n  "));
  if (!isForCpu || options.target->toolchain.runtime.empty())
    return result;
  std::string text = hasPasses
                         ? respellCase(sandbox, model).value_or(model).text
                         : options.target->respellAttributes(model.text);
  Transcript run =
      Script{result.script, {{"case.mlir", text}}}.run(*options.target);
  if (shows(run.output, Sign::ResultDiffers)) {
    constexpr size_t kMostShown = 1500;
    result.status = "confirmed";
    result.detail = StringRef(run.output).trim().take_front(kMostShown);
  }
  return result;
}
