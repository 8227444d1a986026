#include "sources/dumps/Recorder.h"

#include "core/Files.h"
#include "core/Installation.h"
#include "targets/Diagnostics.h"
#include "targets/Target.h"
#include "targets/external/Exchange.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace forall;
namespace fs = llvm::sys::fs;

/// A larger constant would be printed again after each pass. It is left out,
/// and gets made-up contents.
constexpr int64_t kMostPrintedElements = 1 << 18;

static std::string getHelp(const std::string &program) {
  return Tool{program}.runOnce({"--help"}, "").output;
}

Expected<Toolchain> Toolchain::find(StringRef name) {
  if (name == kLinkedTarget)
    return Toolchain{.opt = getOwnTool("forall-opt")};
  std::string program;
  if (Error error = findProgram(name).moveInto(program))
    return makeError("cannot use '" + name +
                     "': " + toString(std::move(error)));
  llvm::SmallString<128> real;
  (void)fs::real_path(program, real);
  auto findBeside = [&](StringRef other) {
    std::string path = (llvm::sys::path::parent_path(real) + "/" + other).str();
    return fs::can_execute(path) ? path : "";
  };
  StringRef own = llvm::sys::path::filename(real);
  if (own == "iree-opt")
    return Toolchain{findBeside("iree-compile"), program};
  if (own == "iree-compile" ||
      StringRef(getHelp(program)).contains("--compile-to"))
    return Toolchain{program, findBeside("iree-opt")};
  return Toolchain{.opt = program};
}

static Outcome explainRefusal(StringRef log, StringRef fallback) {
  std::vector<std::vector<Remark>> errors =
      ToolReply{.log = log.str()}.getErrors();
  Outcome outcome =
      Outcome::make(Verdict::Declined, fallback).at(Stage::Transform);
  if (!errors.empty())
    outcome.message = errors.front().front();
  shorten(outcome.message);
  return outcome;
}

Recording Recording::of(Dump dump) {
  Recording recording{std::move(dump)};
  StringRef log = recording.dump.log;
  if (log.contains("Stack dump"))
    recording.failure =
        explainCompilerDeath(/*hung=*/false, 0, "a stack dump",
                             ToolReply{.log = log.str()}.getFrames(), log);
  else if (llvm::is_contained(llvm::map_range(recording.dump.snapshots,
                                              std::mem_fn(&Snapshot::when)),
                              Snapshot::AfterFailure))
    recording.failure = explainRefusal(log, "the dump does not say why");
  return recording;
}

static std::vector<std::string> getPrintingFlags() {
  return {
      "--mlir-disable-threading", "--mlir-print-op-generic",
      strfmt("--mlir-elide-elementsattrs-if-larger={0}", kMostPrintedElements)};
}

/// Adds those of `own` that the user has not given.
static void addFlags(std::vector<std::string> &flags,
                     ArrayRef<std::string> own) {
  auto getName = [](StringRef flag) {
    return flag.ltrim('-').split('=').first;
  };
  for (const std::string &flag : own)
    if (!llvm::is_contained(llvm::map_range(flags, getName), getName(flag)))
      flags.push_back(flag);
}

/// Printing only what changed is several times faster, but cannot show which
/// pass was under way when the compiler died.
static Expected<Recording>
recordOnce(StringRef input, const RecorderOptions &options, bool printsAll) {
  llvm::SmallString<128> folder;
  if (std::error_code code = fs::createUniqueDirectory("forall-trace", folder))
    return makeError("cannot make a temporary folder: " + code.message());
  llvm::scope_exit cleanUp([&] { (void)fs::remove_directories(folder); });

  std::vector<std::string> flags = options.flags;
  addFlags(flags, getPrintingFlags());
  // Standard error is not buffered, and so is far slower than a folder.
  addFlags(flags, {"--mlir-print-local-scope", "--mlir-print-ir-after-all",
                   printsAll ? "--mlir-print-ir-before-all"
                             : "--mlir-print-ir-after-change",
                   "--mlir-print-ir-tree-dir=" + folder.str().str(),
                   "--mlir-print-op-on-diagnostic=false", "-o=/dev/null"});
  if (!options.pipeline.empty())
    llvm::append_range(flags, getToolFlags(options.pipeline));
  flags.push_back(input.str());
  Tool tool{options.pipeline.empty() ? options.tools.compiler
                                     : options.tools.opt,
            options.timeout};
  tool.hasStarted = true;
  Transcript run = tool.runOnce(flags, "");

  Recording recording;
  if (Error error =
          loadDumpFolder(folder, options.maxBytes).moveInto(recording.dump))
    return error;
  for (Snapshot &snapshot : recording.dump.snapshots)
    snapshot.file.clear();
  recording.dump.log = run.log;
  if (run.timedOut || run.hasDied())
    recording.failure =
        explainCompilerDeath(run.timedOut, options.timeout, run.end,
                             ToolReply{.log = run.log}.getFrames(), run.log);
  else if (run.code != 0)
    recording.failure = explainRefusal(
        run.log, run.log.empty()
                     ? "it ended with " + run.end
                     : StringRef(run.log).trim().split('\n').first.str());
  return recording;
}

Expected<Recording> forall::record(const Case &program,
                                   const RecorderOptions &options) {
  // The compiler would not take a byte order mark, nor standard input twice.
  llvm::SmallString<128> copy;
  if (std::error_code code =
          fs::createTemporaryFile("forall-trace", "mlir", copy))
    return makeError("cannot make a temporary file: " + code.message());
  llvm::scope_exit cleanUp([&] { (void)fs::remove(copy); });
  if (Error error = writeFile(copy, program.text))
    return error;

  Expected<Recording> recording =
      recordOnce(copy, options, /*printsAll=*/false);
  if (recording && recording->failure && isFailure(recording->failure->verdict))
    recording = recordOnce(copy, options, /*printsAll=*/true);
  if (!recording)
    return recording;
  if (std::optional<Outcome> &failure = recording->failure) {
    failure->message.text = replaced(failure->message.text, copy, program.name);
    if (failure->message.file == copy)
      failure->message.file = program.name;
  }
  if (options.tools.opt.empty())
    return recording;
  std::vector<std::string> flags = getPrintingFlags();
  flags.insert(flags.end(),
               {strfmt("--mlir-elide-resource-strings-if-larger={0}",
                       16 * kMostPrintedElements),
                "--allow-unregistered-dialect", copy.str().str()});
  Transcript echo =
      Tool{options.tools.opt, options.timeout, {}, true}.runOnce(flags, "");
  std::vector<Snapshot> &snapshots = recording->dump.snapshots;
  if (echo.code == 0)
    snapshots.insert(snapshots.begin(), makeFirstSnapshot(echo.output, ""));
  return recording;
}

Error forall::makeGeneric(llvm::MutableArrayRef<Snapshot> snapshots,
                          Toolchain &tools) {
  llvm::MapVector<StringRef, std::vector<Snapshot *>> byText;
  bool isIree = false;
  for (Snapshot &snapshot : snapshots) {
    if (snapshot.text.empty() || snapshot.isGeneric() ||
        !snapshot.problem.empty())
      continue;
    byText[snapshot.text].push_back(&snapshot);
    isIree |= llvm::any_of(
        ArrayRef<StringRef>{"util.func ", " hal.", " iree_", "#iree_"},
        [&](StringRef word) {
          return StringRef(snapshot.text).contains(word);
        });
  }
  if (byText.empty())
    return Error::success();
  if (tools.opt.empty())
    tools = llvm::expectedToOptional(
                Toolchain::find(isIree ? "iree-opt" : kLinkedTarget))
                .value_or(tools);
  if (tools.opt.empty())
    return makeError("only IREE can read the custom form of its ops: name its "
                     "iree-opt with --target, or make the dump with "
                     "--mlir-print-op-generic");

  // An op that is printed alone lacks its parent, and the symbols that it uses.
  constexpr StringRef kNoVerifier =
      "--mlir-very-unsafe-disable-verifier-on-parsing";
  std::vector<std::string> flags = {"--mlir-print-op-generic",
                                    "--allow-unregistered-dialect",
                                    "--verify-each=false"};
  if (StringRef(getHelp(tools.opt)).contains(kNoVerifier))
    flags.push_back(kNoVerifier.str());
  std::vector<std::string> inputs(byText.keys().begin(), byText.keys().end());
  for (auto [reply, same] :
       llvm::zip_equal(Tool{tools.opt}.run(flags, inputs), byText.values())) {
    std::string text = makeFirstSnapshot(reply.output, "").text;
    for (Snapshot *snapshot : same) {
      snapshot->text = text;
      if (text.empty())
        snapshot->problem = strfmt(
            "{0} cannot read its IR: {1}; name the tool that made the dump "
            "with --target, or make it with --mlir-print-op-generic",
            llvm::sys::path::filename(tools.opt),
            explainRefusal(reply.log, reply.end).message.text);
    }
  }
  return Error::success();
}
