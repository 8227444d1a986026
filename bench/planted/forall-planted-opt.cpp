// A wrapper that runs mlir-opt-22, and then makes one wrong edit to each
// program in its output. The name under which it is run picks the bug, and any
// other name none. With `--list-bugs` it lists those names.

#include "bench/planted/Bugs.h"
#include "compiler/Registration.h"
#include "core/Files.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <csignal>
#include <sys/mman.h>

using namespace mlir;
using namespace forall;
namespace sys = llvm::sys;

/// `text` after `bug`, or as it is if the bug has no place in it.
static std::string plant(const PlantedBug &bug, StringRef text,
                         const OpPrintingFlags &flags) {
  // The tool prints the schedule too. In custom form, no quote ends a name.
  if (!text.contains(flags.shouldPrintGenericOpForm()
                         ? bug.step.str()
                         : replaced(bug.step, "\"", " ")))
    return text.str();
  static std::unique_ptr<MLIRContext> context = createContext();
  ScopedDiagnosticHandler silence(context.get(), [](Diagnostic &) {});
  auto module = parseSourceString<ModuleOp>(text, context.get());
  if (!module || !module
                      ->walk([&](Operation *op) {
                        return WalkResult(failure(bug.edit(op)));
                      })
                      .wasInterrupted())
    return text.str();
  std::string edited;
  llvm::raw_string_ostream os(edited);
  module.release().print(os, flags);
  return edited + "\n";
}

int main(int argc, char **argv) {
  constexpr StringRef kTool = "mlir-opt-22", kSeparator = "// -----\n";
  SmallVector<StringRef> arguments(argv, argv + argc);
  if (llvm::is_contained(arguments, "--list-bugs")) {
    for (const PlantedBug &bug : getPlantedBugs())
      llvm::outs() << bug.name
                   << (bug.isBesideKnown ? " beside-known\n" : " elsewhere\n");
    return 0;
  }
  const PlantedBug *bug =
      llvm::find_if(getPlantedBugs(), [&](const PlantedBug &own) {
        return own.name == sys::path::filename(arguments.front());
      });
  llvm::ErrorOr<std::string> tool = sys::findProgramByName(kTool);
  if (!tool) {
    llvm::errs() << kTool << " is not on PATH\n";
    return 2;
  }
  arguments.front() = *tool;
  std::string file = strfmt("/dev/fd/{0}", memfd_create("output", 0));
  int code = sys::ExecuteAndWait(*tool, arguments, std::nullopt,
                                 {std::nullopt, file, std::nullopt});

  OpPrintingFlags flags;
  flags.printGenericOpForm(
      llvm::is_contained(arguments, "--mlir-print-op-generic"));
  flags.enableDebugInfo(
      llvm::is_contained(arguments, "--mlir-print-debuginfo"));
  flags.useLocalScope();
  std::string output = llvm::cantFail(readFile(file));
  SmallVector<std::string> sections;
  for (StringRef text : llvm::split(output, kSeparator))
    sections.push_back(
        bug == getPlantedBugs().end() ? text.str() : plant(*bug, text, flags));
  llvm::outs() << llvm::join(sections, kSeparator);
  llvm::outs().flush();
  if (code < 0)
    std::raise(SIGSEGV);
  return code;
}
