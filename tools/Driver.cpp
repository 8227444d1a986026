#include "tools/Driver.h"

#include "campaign/Withdraw.h"
#include "core/Config.h"
#include "core/Console.h"
#include "core/Installation.h"
#include "core/Temporary.h"
#include "tools/Commands.h"

#include "llvm/Support/WithColor.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

using namespace forall;

namespace {
struct Subcommand {
  const char *name;
  const char *description;
  Action (*add)(CLI::App &);
  /// What follows the name in a typical call.
  const char *example;
};
} // namespace

static constexpr Subcommand kCommands[] = {
    {"check", "Judge what the passes or the schedule of each lit test do",
     addCheck, "--target build/bin/mlir-opt test/fusion.mlir"},
    {"compare", "Judge one version of a program against another", addCompare,
     "before.mlir after.mlir"},
    {"trace",
     "Judge each pass of a compilation, and name the first that is wrong",
     addTrace,
     "model.mlir --target iree-compile -- --iree-hal-target-device=cuda"},
    {"run", "Interpret a program and print its outputs", addRun, "case.mlir"},
    {"gen", "Write generated cases to files", addGen,
     "--family pair --cases 10 --out cases"},
    {"fuzz",
     "Generate programs or mutate tests, and reduce each failure to a report",
     addFuzz, "--pass-pipeline 'func.func(canonicalize)' --time 5m"},
    {"gate",
     "Tell whether a candidate compiler breaks what a baseline gets right",
     addGate,
     "--baseline old/mlir-opt --candidate new/mlir-opt --changed main"},
    {"bisect",
     "Find the first of several compilers on which a case's verdict changes",
     addBisect, "case.mlir old/iree-opt middle/iree-opt new/iree-opt"},
    {"merge", "Join the folders of several runs", addMerge,
     "shard-0 shard-1 --out all"},
    {"decode", "Print the case that a libFuzzer input stands for", addDecode,
     "crash-1234"},
    {"reduce", "Shrink a failing case", addReduce,
     "big.mlir -o small.mlir --finding report"},
    {"report", "Write DIR/report.html for a run", addReport, "forall-fuzz-out"},
    {"accept", "Add findings to the known issues", addAccept,
     "forall-fuzz-out/findings/27e46469f1 --known known.yaml"},
    {"bundle", "Compile cases for forall-gpu-worker to check on a GPU",
     addBundle, "cases --out bundle"},
    {"list",
     "List the families, faults, ops or executors, or the corpus's folder",
     addList, "families"},
    {"doctor", "Show what is installed, and what is missing for what",
     addDoctor, "--json"},
};

static int fail(const Twine &message) {
  llvm::WithColor::error(consoleErr(), "forall-fuzz") << message << "\n";
  return ExitTrouble;
}

/// A command that was refused for its flags leaves no green files behind.
static void withdrawAfterMisuse(const CLI::App &app, int argc, char **argv) {
  if (argc < 2 || !llvm::is_contained({"check", "fuzz", "gate", "trace"},
                                      StringRef(argv[1])))
    return;
  std::string out =
      app.get_subcommand(argv[1])->get_option("--out")->get_default_str();
  for (int i = 2; i < argc; ++i)
    if (StringRef word = argv[i]; word.consume_front("--out="))
      out = word;
    else if (word == "--out" && i + 1 < argc)
      out = argv[i + 1];
  llvm::consumeError(withdrawVerdict(out));
}

static int run(int argc, char **argv) {
  CLI::App app("Finds transforms that change what an MLIR program computes. "
               "Start with check, fuzz, gate or trace.",
               "forall-fuzz");
  app.set_version_flag("--version", strfmt("forall-fuzz {0}, MLIR {1}",
                                           kVersion, getLinkedVersion()));
  app.require_subcommand(0, 1);
  app.footer(
      "Exit code: 0 if nothing failed, 1 for a failure of the compiler, 2 "
      "for anything else.");
  std::map<const CLI::App *, Action> actions;
  for (const Subcommand &command : kCommands) {
    CLI::App *added = app.add_subcommand(command.name, command.description);
    added->footer(strfmt("Example:\n  forall-fuzz {0} {1}\n\n{2}", command.name,
                         command.example, app.get_footer()));
    actions[added] = command.add(*added);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    if (error.get_exit_code() == 0)
      return app.exit(error);
    withdrawAfterMisuse(app, argc, argv);
    return fail(Twine(error.what()) + "; see --help");
  }
  if (app.get_subcommands().empty()) {
    consoleErr() << app.help();
    return ExitTrouble;
  }
  TemporaryRoot temporaries;
  Expected<ExitCode> code = actions[app.get_subcommands().front()]();
  if (!code)
    return fail(toString(code.takeError()));
  llvm::outs().flush();
  if (std::error_code error = llvm::outs().error()) {
    llvm::outs().clear_error();
    return fail("cannot write the results: " + error.message());
  }
  return *code;
}

int forall::runForallFuzz(int argc, char **argv, const char *toolsDir) {
  if (toolsDir)
    setToolsDir(toolsDir);
  try {
    return run(argc, argv);
  } catch (const std::exception &error) {
    return fail(error.what());
  }
}
