#include "tools/Driver.h"

#include "core/Config.h"
#include "core/Console.h"
#include "core/Installation.h"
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
};
} // namespace

static constexpr Subcommand kCommands[] = {
    {"check", "Apply each case's schedule and judge the result", addCheck},
    {"compare", "Judge one version of a program against another", addCompare},
    {"trace",
     "Judge each pass of a compilation, and name the first that is wrong",
     addTrace},
    {"run", "Interpret a program and print its outputs", addRun},
    {"gen", "Write generated cases to files", addGen},
    {"fuzz", "Generate and check cases, and reduce the failures", addFuzz},
    {"gate",
     "Tell whether a candidate compiler breaks what a baseline gets right",
     addGate},
    {"bisect",
     "Find the first of several compilers on which a case's verdict changes",
     addBisect},
    {"merge", "Join the folders of several runs", addMerge},
    {"decode", "Print the case that a libFuzzer input stands for", addDecode},
    {"reduce", "Shrink a failing case", addReduce},
    {"report", "Write DIR/report.html for a campaign", addReport},
    {"accept", "Add findings to the known issues", addAccept},
    {"bundle", "Compile cases for forall-gpu-worker to check on a GPU",
     addBundle},
    {"list", "List the families, faults or ops", addList},
    {"doctor", "Show what is installed, and what is missing for what",
     addDoctor},
};

static int fail(const Twine &message) {
  llvm::WithColor::error(consoleErr(), "forall-fuzz") << message << "\n";
  return ExitTrouble;
}

static int run(int argc, char **argv) {
  CLI::App app("Differential testing of scf.forall fusion.", "forall-fuzz");
  app.set_version_flag("--version", strfmt("forall-fuzz {0}, MLIR {1}",
                                           kVersion, getLinkedVersion()));
  app.require_subcommand(0, 1);
  app.footer(
      "Exit code: 0 if nothing failed, 1 for a failure of the compiler, 2 "
      "for anything else.");
  std::map<const CLI::App *, Action> actions;
  for (const Subcommand &command : kCommands) {
    CLI::App *added = app.add_subcommand(command.name, command.description);
    actions[added] = command.add(*added);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    return error.get_exit_code() == 0
               ? app.exit(error)
               : fail(Twine(error.what()) + "; see --help");
  }
  if (app.get_subcommands().empty()) {
    consoleErr() << app.help();
    return ExitTrouble;
  }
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
