#include "sources/dumps/Recorder.h"

#include "core/Files.h"

#include "sources/dumps/Scope.h"
#include "targets/Diagnostics.h"
#include "targets/Target.h"
#include "targets/external/Exchange.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace forall;

/// A larger constant would be printed again after each pass. It is left out,
/// and gets made-up contents.
constexpr int64_t kMostPrintedElements = 1 << 18;

static std::string getHelp(const std::string &program) {
  return Tool{program}.runOnce({"--help"}, "").output;
}

static Outcome explainRefusal(StringRef log, StringRef fallback) {
  std::vector<std::vector<Remark>> errors =
      ToolReply{.log = log.str()}.getErrors();
  Outcome outcome =
      Outcome::make(Verdict::Declined, fallback).at(Stage::Transform);
  if (!errors.empty())
    outcome.message = errors.front().front();
  shorten(outcome.message);
  outcome.isRefusal = true;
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

static Transcript runCompiler(StringRef input, const RecorderOptions &options,
                              ArrayRef<std::string> own) {
  std::vector<std::string> flags = options.flags;
  addFlags(flags, getPrintingFlags());
  addFlags(flags, own);
  addFlags(flags, {"--mlir-print-op-on-diagnostic=false"});
  if (!options.lastPhase.empty())
    addFlags(flags, {"--compile-to=" + options.lastPhase});
  if (!options.pipeline.empty())
    llvm::append_range(flags, getToolFlags(options.pipeline));
  flags.push_back(input.str());
  Tool tool{options.pipeline.empty() ? options.tools.compiler
                                     : options.tools.opt,
            options.timeout};
  tool.hasStarted = true;
  return tool.runOnce(flags, "");
}

/// The compiler exits in the same way when a pass gives up and when the
/// verifier rejects a pass's output. Only the first of those says so without
/// the verifier.
static bool isVerifierError(StringRef input, const RecorderOptions &options,
                            StringRef message) {
  if (message.contains(kDominanceError))
    return true;
  if (!message.contains("' op ") || !options.pipeline.empty())
    return false;
  Transcript again =
      runCompiler(input, options, {"--verify=false", "-o=/dev/null"});
  // The message may have been shortened.
  constexpr size_t kStart = 60;
  return !StringRef(again.log).contains(message.take_front(kStart));
}

/// Printing only what changed is several times faster, but cannot show which
/// pass was under way when the compiler died.
static Expected<Recording>
recordOnce(StringRef input, const RecorderOptions &options, bool printsAll) {
  TemporaryFolder folder;
  if (Error error = folder.create())
    return error;
  // Standard error is not buffered, and so is far slower than a folder.
  std::string tree = folder.path + "/dump", output = folder.path + "/output";
  std::vector<std::string> flags = {"--mlir-print-local-scope",
                                    "--mlir-print-ir-tree-dir=" + tree,
                                    "-o=" + output};
  if (options.printsOnlyEnds)
    flags.insert(flags.end(),
                 {"--mlir-print-ir-module-scope",
                  "--mlir-print-ir-before=" + joined(getScopeEnds(), ",")});
  else
    flags.insert(flags.end(), {"--mlir-print-ir-after-all",
                               printsAll ? "--mlir-print-ir-before-all"
                                         : "--mlir-print-ir-after-change"});
  if (std::error_code code = llvm::sys::fs::create_directory(tree))
    return makeError("cannot make " + tree + ": " + code.message());
  Transcript run = runCompiler(input, options, flags);

  Recording recording;
  if (Error error =
          loadDumpFolder(tree, options.maxBytes).moveInto(recording.dump))
    return error;
  for (Snapshot &snapshot : recording.dump.snapshots)
    snapshot.file.clear();
  recording.dump.log = run.log;
  if (run.timedOut || run.hasDied()) {
    recording.failure =
        explainCompilerDeath(run.timedOut, options.timeout, run.end,
                             ToolReply{.log = run.log}.getFrames(), run.log);
  } else if (run.code != 0) {
    Outcome &failure = recording.failure.emplace(explainRefusal(
        run.log, run.log.empty()
                     ? "it ended with " + run.end
                     : StringRef(run.log).trim().split('\n').first.str()));
    // Without a snapshot, it is the input that was rejected.
    if (recording.dump.snapshots.empty())
      failure = Outcome{Verdict::BadInput, Stage::Input, failure.message};
    else if (isVerifierError(input, options, failure.message.text))
      failure = Outcome{Verdict::InvalidIR, Stage::Verify, failure.message};
  } else {
    recording.module = llvm::expectedToOptional(readFile(output)).value_or("");
  }
  return recording;
}

Expected<Recording> forall::record(const Case &program,
                                   const RecorderOptions &options) {
  // The compiler would not take a byte order mark, nor standard input twice.
  TemporaryFolder folder;
  if (Error error = folder.create())
    return error;
  std::string copy = folder.path + "/model.mlir";
  if (Error error = writeFile(copy, program.text))
    return error;

  Expected<Recording> recording =
      recordOnce(copy, options, /*printsAll=*/false);
  if (recording && recording->failure && !options.printsOnlyEnds &&
      llvm::is_contained({Verdict::Crash, Verdict::Hang},
                         recording->failure->verdict))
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
                "--allow-unregistered-dialect", copy});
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
