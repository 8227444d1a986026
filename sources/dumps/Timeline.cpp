// A dump shows only the op that each pass ran on. So the whole program is kept
// here, and each snapshot replaces its part of it.

#include "sources/dumps/Timeline.h"

#include "sources/Parse.h"
#include "sources/dumps/Excerpt.h"
#include "sources/dumps/Scope.h"
#include "targets/external/Exchange.h"

#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace forall;

namespace {
class TimelineBuilder {
public:
  explicit TimelineBuilder(int64_t maxDepth) : maxDepth(maxDepth) {}
  Error add(const Snapshot &snapshot);
  Timeline finish(bool endsInPass);

private:
  /// A function that has a track.
  struct Followed {
    size_t track = 0;
    uint64_t fingerprint = 0;
    /// The last pass that was about to run on it, if its end was not shown.
    std::optional<Revision> pending;
  };
  struct Program {
    OwningOpRef<ModuleOp> root;
    llvm::StringMap<Followed> functions;
  };

  /// Puts `op` in the place of its earlier state, and gives its program.
  Expected<Program *> splice(OwningOpRef<Operation *> op);
  void follow(Program &program, Operation *changed, const Snapshot &snapshot);
  void addRevision(const Followed &function, Revision revision);
  void addUnreadable(const Snapshot &snapshot, StringRef problem);
  std::string getResources(StringRef text) const;

  int64_t maxDepth;
  Timeline timeline;
  /// IREE compiles constant expressions as a program of their own.
  std::vector<Program> programs;
  /// The passes that have begun and not ended, the innermost last.
  std::vector<const Snapshot *> running;
  /// By its key, the line that gives each `dense_resource` its bytes.
  llvm::StringMap<std::string> resources;
  size_t numRevisions = 0;
  bool hasFailed = false;
};
} // namespace

/// What tells `op` from others of its kind. A module has no name, and variants
/// share theirs, so it is the names of what they hold.
static llvm::StringSet<> listMarks(Operation *op) {
  llvm::StringSet<> marks;
  if (auto module = dyn_cast<ModuleOp>(op)) {
    for (Operation &inner : module)
      // An executable may have the name of the function in it.
      if (inner.getName().getStringRef().ends_with(".executable"))
        marks.insert("executable " + getSymbolName(&inner).str());
      else if (inner.getNumRegions() && !getSymbolName(&inner).empty())
        marks.insert(getSymbolName(&inner));
  } else if (op->getName().getStringRef() == "util.initializer") {
    marks.insert_range(listStoredGlobals(op));
  } else if (op->getName().getStringRef() == "hal.executable.variant") {
    for (Operation *function : listEntries(op))
      marks.insert(
          strfmt("{0} {1}", getSymbolName(op), getSymbolName(function)));
  } else {
    marks.insert(getSymbolName(op));
  }
  return marks;
}

static SmallVector<Operation *> findEarlierStates(ModuleOp root,
                                                  Operation *op) {
  llvm::StringSet<> marks = listMarks(op);
  SmallVector<Operation *> found;
  root->walk<WalkOrder::PreOrder>([&](Operation *other) {
    if (other->getName() == op->getName() &&
        llvm::any_of(listMarks(other), [&](const auto &mark) {
          return marks.contains(mark.getKey());
        }))
      found.push_back(other);
    return isFunction(other) ? WalkResult::skip() : WalkResult::advance();
  });
  return found;
}

Expected<TimelineBuilder::Program *>
TimelineBuilder::splice(OwningOpRef<Operation *> op) {
  for (Program &program : llvm::reverse(programs)) {
    SmallVector<Operation *> old = findEarlierStates(*program.root, *op);
    if (old.empty())
      continue;
    if (old.front() == program.root->getOperation()) {
      program.root = cast<ModuleOp>(op.release());
      programs.resize(&program - programs.data() + 1);
      return &programs.back();
    }
    if (old.size() > 1)
      return makeError(strfmt(
          "the dump does not show which of several ops '{0}' @{1} a pass ran "
          "on; compile for one target, or add --mlir-print-ir-module-scope",
          old.front()->getName(), getSymbolName(old.front())));
    OpBuilder(old.front()).insert(op.release());
    old.front()->erase();
    return &program;
  }
  if (isa<ModuleOp>(*op))
    return &programs.emplace_back(cast<ModuleOp>(op.release()));
  if (programs.empty())
    programs.emplace_back(ModuleOp::create(op.get()->getLoc()));
  // Its functions may have been shown before, without anything around them.
  ModuleOp root = *programs.back().root;
  for (Operation *function : listEntries(*op))
    for (Operation &other : llvm::make_early_inc_range(root))
      if (isFunction(&other) &&
          getSymbolName(&other) == getSymbolName(function))
        other.erase();
  root.push_back(op.release());
  return &programs.back();
}

static Revision describePass(const Snapshot &snapshot, Operation *changed,
                             Operation *function) {
  Revision revision{
      .pass = {.name = snapshot.pass, .options = snapshot.options},
      .file = snapshot.file,
      .line = snapshot.line};
  Operation *anchor = snapshot.anchor == snapshot.op ? changed : function;
  while (anchor->getParentOp() &&
         anchor->getName().getStringRef() != snapshot.anchor)
    anchor = anchor->getParentOp();
  for (; anchor->getParentOp(); anchor = anchor->getParentOp())
    revision.pass.anchors.insert(revision.pass.anchors.begin(),
                                 anchor->getName().getStringRef().str());
  return revision;
}

void TimelineBuilder::addRevision(const Followed &function, Revision revision) {
  revision.order = numRevisions++;
  timeline.tracks[function.track].revisions.push_back(std::move(revision));
}

/// The section that follows `text` to give its resources their bytes.
std::string TimelineBuilder::getResources(StringRef text) const {
  llvm::SetVector<StringRef> lines;
  for (StringRef rest : llvm::drop_begin(llvm::split(text, "dense_resource<")))
    if (auto line = resources.find(rest.split('>').first);
        line != resources.end())
      lines.insert(line->second);
  return lines.empty() ? ""
                       : "{-#\n  dialect_resources: {\n    builtin: {\n" +
                             joined(lines, ",\n") + "\n    }\n  }\n#-}\n";
}

void TimelineBuilder::follow(Program &program, Operation *changed,
                             const Snapshot &snapshot) {
  llvm::StringMap<Followed> earlier = std::move(program.functions);
  llvm::StringMap<unsigned> counts;
  for (Operation *function : listEntries(*program.root)) {
    std::string name = getSymbolName(function).str(),
                key = strfmt("{0} {1}", name, ++counts[name]);
    auto known = earlier.find(key);
    Excerpt excerpt(function);
    if (!excerpt.touches(changed)) {
      if (known != earlier.end())
        program.functions[key] = known->second;
      continue;
    }
    if (!isInScope(excerpt))
      continue;
    Followed own = known == earlier.end() ? Followed() : known->second;
    Revision revision = describePass(snapshot, changed, function);
    std::optional<Revision> cause = revision;
    if (snapshot.when == Snapshot::Before)
      cause = std::exchange(own.pending, revision);
    else
      own.pending.reset();
    uint64_t fingerprint = excerpt.getFingerprint();
    bool isChanged = std::exchange(own.fingerprint, fingerprint) != fingerprint;
    // What changed it may be missing from the dump.
    if (known == earlier.end() || (isChanged && !cause)) {
      own.track = timeline.tracks.size();
      timeline.tracks.push_back({name});
      cause = Revision{.file = snapshot.file, .line = snapshot.line};
    }
    if (isChanged || snapshot.when == Snapshot::AfterFailure) {
      cause->text = excerpt.print();
      cause->text += getResources(cause->text);
      cause->isLast = snapshot.when == Snapshot::AfterFailure;
      addRevision(own, std::move(*cause));
    }
    program.functions[key] = std::move(own);
  }
}

/// The functions that it may show get a gap, and are compared afresh after it.
void TimelineBuilder::addUnreadable(const Snapshot &snapshot,
                                    StringRef problem) {
  Revision gap{.pass = {.name = snapshot.pass},
               .problem = problem.str(),
               .file = snapshot.file,
               .line = snapshot.line};
  bool isPlaced = false;
  for (Program &program : programs)
    for (auto &[key, function] : program.functions) {
      if (!StringRef(snapshot.text)
               .contains(timeline.tracks[function.track].function))
        continue;
      function.fingerprint = 0;
      addRevision(function, gap);
      isPlaced = true;
    }
  if (isPlaced)
    return;
  timeline.tracks.push_back({"", {Revision{.problem = problem.str()}}});
  addRevision({timeline.tracks.size() - 1}, gap);
}

/// A vector cannot hold a type of an unknown dialect. Only functions that are
/// out of scope have these.
static std::string hidePointerVectors(StringRef text) {
  SmallVector<StringRef> parts;
  text.split(parts, "x!llvm.ptr");
  for (StringRef &part : llvm::drop_begin(parts))
    if (part.starts_with("<"))
      part = part.split('>').second;
  return llvm::join(parts, "xi64");
}

Error TimelineBuilder::add(const Snapshot &snapshot) {
  // The passes around one that fails then fail as well.
  if (hasFailed && snapshot.when == Snapshot::AfterFailure)
    return Error::success();
  if (snapshot.when == Snapshot::Before)
    running.push_back(&snapshot);
  else if (auto begun = llvm::find_if(
               llvm::reverse(running),
               [&](const Snapshot *own) { return own->pass == snapshot.pass; });
           begun != running.rend())
    running.erase(std::prev(begun.base()));
  if (snapshot.when == Snapshot::AfterFailure) {
    hasFailed = true;
    timeline.lastPass = snapshot.pass;
  }
  if (snapshot.text.empty() && snapshot.problem.empty())
    return Error::success();

  auto [text, blobs] = StringRef(snapshot.text).split("\n{-#");
  for (StringRef line : llvm::split(blobs, '\n'))
    if (line.contains(": \"0x"))
      resources[line.split(':').first.trim()] = line.rtrim(',');
  std::string problem = snapshot.problem;
  if (std::optional<Outcome> unfit =
          problem.empty() ? screenText({"", text.str()}, maxDepth)
                          : std::nullopt)
    problem = unfit->message.text;
  OwningOpRef<ModuleOp> module;
  if (problem.empty())
    if (Error error = parseVerbatim(hidePointerVectors(text)).moveInto(module))
      problem = "its IR does not parse: " + toString(std::move(error));
  if (!problem.empty()) {
    addUnreadable(snapshot, problem);
    return Error::success();
  }

  Operation *op = *module;
  if (snapshot.op == "builtin.module" || module->getBody()->empty())
    (void)module.release();
  else
    (op = &module->getBody()->front())->remove();
  Expected<Program *> program = splice(op);
  if (!program)
    return program.takeError();
  follow(**program, op, snapshot);
  return Error::success();
}

Timeline TimelineBuilder::finish(bool endsInPass) {
  if (!endsInPass || hasFailed || running.empty())
    return std::move(timeline);
  const Snapshot &last = *running.back();
  timeline.lastPass = last.pass;
  for (Program &program : programs)
    for (auto &[key, function] : program.functions)
      if (function.pending && function.pending->pass.name == last.pass) {
        function.pending->isLast = true;
        addRevision(function, *function.pending);
      }
  return std::move(timeline);
}

Expected<Timeline> forall::makeTimeline(ArrayRef<Snapshot> snapshots,
                                        bool endsInPass, int64_t maxDepth) {
  TimelineBuilder builder(maxDepth);
  for (const Snapshot &snapshot : snapshots)
    if (Error error = builder.add(snapshot))
      return error;
  return builder.finish(endsInPass);
}

const Revision &Track::getLastSound() const {
  for (const Revision &revision : llvm::reverse(revisions))
    if (!revision.isLast && !revision.text.empty())
      return revision;
  return revisions.front();
}

Case Track::getVersion(const Revision &revision, StringRef name) const {
  // At the end, the line leaves all places as they are.
  return {.name = name.str(),
          .text =
              revision.text + (args.empty() ? "" : "// ARGS: " + args + "\n"),
          .isPrinted = true,
          .inputs = inputs};
}
