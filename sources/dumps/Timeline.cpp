
#include "sources/dumps/Timeline.h"

#include "compiler/IREECodegen.h"
#include "core/Operations.h"
#include "sources/Parse.h"
#include "sources/dumps/DumpedProgram.h"
#include "sources/dumps/IreeTracks.h"
#include "sources/dumps/Scope.h"
#include "targets/external/Exchange.h"

#include <deque>
#include <set>

using namespace mlir;
using namespace forall;

namespace {
class TimelineBuilder {
public:
  explicit TimelineBuilder(int64_t maxDepth) : maxDepth(maxDepth) {}
  Error add(const Snapshot &snapshot);
  Timeline finish(bool endsInPass);

private:
  /// A function that is public, or that no other uses.
  struct Followed {
    /// Set while it is in scope.
    std::optional<size_t> track;
    uint64_t fingerprint = 0;
    /// The last pass that was about to run on it, if its end was not shown.
    std::optional<Revision> pending;
    /// Whether a pass that drops it has changed what the program offers.
    bool isExported = false;
  };
  struct Program : DumpedProgram {
    using DumpedProgram::DumpedProgram;
    /// Whether a snapshot has shown all of it.
    bool isWhole = false;
    DenseMap<Operation *, Followed> functions;
    /// By a symbol's name, the functions that may use it.
    llvm::StringMap<llvm::SetVector<Operation *>> users;
  };
  /// By name, the functions that a snapshot has replaced.
  using Replaced = std::map<std::string, std::deque<Followed>>;

  /// Puts `op` in the place of its earlier state, and follows what that
  /// changes.
  Error splice(OwningOpRef<Operation *> op, const Snapshot &snapshot);
  /// Whether a module that shares no name with any other is still the last one.
  bool continuesLastProgram(const Snapshot &snapshot) const;
  static void release(Program &program, Operation *op, Replaced &replaced);
  void followAll(Program &program, Operation *changed, Replaced replaced,
                 const Snapshot &snapshot, bool isNew);
  void follow(Program &program, Operation *function, Operation *changed,
              const Snapshot &snapshot, bool isNew);
  void addRevision(const Followed &function, Revision revision);
  void addUnreadable(const Snapshot &snapshot, StringRef problem);

  int64_t maxDepth;
  Timeline timeline;
  /// IREE compiles constant expressions as a program of their own.
  std::deque<Program> programs;
  /// The pass of the first snapshot.
  std::optional<std::string> firstPass;
  /// The passes that have begun and not ended, the innermost last.
  std::vector<const Snapshot *> running;
  /// Whether the dump has shown the input of the latest snapshot's pass.
  bool endsRunningPass = false;
  /// By name, each form in which a public function of the input was seen while
  /// it was out of scope.
  std::map<std::string, std::set<uint64_t>> outside;
  size_t numSnapshots = 0;
  bool hasFailed = false;
};
} // namespace

void TimelineBuilder::release(Program &program, Operation *op,
                              Replaced &replaced) {
  op->walk<WalkOrder::PreOrder>([&](Operation *inner) {
    if (auto known = program.functions.find(inner);
        known != program.functions.end()) {
      replaced[getSymbolName(inner).str()].push_back(std::move(known->second));
      program.functions.erase(known);
    }
    return isFunction(inner) ? WalkResult::skip() : WalkResult::advance();
  });
}

bool TimelineBuilder::continuesLastProgram(const Snapshot &snapshot) const {
  // Modules that lie side by side each start with the first pass. IREE's
  // dispatches and constant expressions start later.
  return !programs.empty() && (snapshot.pass != firstPass || endsRunningPass) &&
         llvm::none_of(ArrayRef<StringRef>{"\"util.", "\"hal.", "#hal."},
                       [&](StringRef word) {
                         return StringRef(snapshot.text).contains(word);
                       });
}

Error TimelineBuilder::splice(OwningOpRef<Operation *> op,
                              const Snapshot &snapshot) {
  Replaced replaced;
  auto replace = [&](Program &program, Operation *old) {
    program.isWhole |= old == program.getRoot();
    release(program, old, replaced);
    program.update(old, *op);
    followAll(program, old, std::move(replaced), snapshot, /*isNew=*/false);
    return Error::success();
  };
  for (size_t count = programs.size(); count > 0; --count) {
    Program &program = programs[count - 1];
    SmallVector<Operation *> old = program.findEarlierStates(*op);
    if (old.empty())
      continue;
    if (old.size() > 1)
      return makeError(strfmt(
          "the dump does not show which of several ops '{0}' @{1} a pass ran "
          "on; compile for one target, or add --mlir-print-ir-module-scope",
          old.front()->getName(), getSymbolName(old.front())));
    while (old.front() == program.getRoot() && programs.size() > count)
      programs.pop_back();
    return replace(program, old.front());
  }

  bool isModule = isa<ModuleOp>(*op);
  if (isModule && continuesLastProgram(snapshot))
    return replace(programs.back(), programs.back().getRoot());
  Operation *added = op.release();
  if (isModule || programs.empty() ||
      (isFunction(added) && programs.back().isWhole))
    programs.emplace_back(isModule ? cast<ModuleOp>(added)
                                   : ModuleOp::create(added->getLoc()));
  Program &program = programs.back();
  program.isWhole |= isModule;
  if (!isModule) {
    // Its functions may have been shown before, without anything around them.
    for (Operation *function : listEntries(added))
      for (Operation *other : program.findEarlierStates(function))
        if (other->getParentOp() == program.getRoot()) {
          release(program, other, replaced);
          program.erase(other);
        }
    program.append(added);
  }
  followAll(program, added, std::move(replaced), snapshot, /*isNew=*/true);
  return Error::success();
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
  revision.order = numSnapshots;
  timeline.tracks[*function.track].revisions.push_back(std::move(revision));
}

/// `isNew` if the dump has not shown `changed` before.
void TimelineBuilder::follow(Program &program, Operation *function,
                             Operation *changed, const Snapshot &snapshot,
                             bool isNew) {
  Followed &own = program.functions[function];
  Excerpt excerpt(function, program.symbols);
  for (Operation *part : excerpt.getParts())
    program.users[getSymbolName(part)].insert(function);
  for (StringRef name : excerpt.getUsedNames().keys())
    program.users[name].insert(function);
  if (!excerpt.touches(changed))
    return;
  if (!isInScope(excerpt)) {
    std::string name = getSymbolName(function).str();
    if (isNamed(function, "func.func") && isPublic(function) &&
        function->getParentOp() == program.getRoot() &&
        (snapshot.pass == firstPass || outside.contains(name)))
      outside[name].insert(excerpt.getFingerprint());
    own = {};
    return;
  }
  own.isExported = (isPublic(function) || own.isExported) &&
                   function->getParentOp() == program.getRoot() &&
                   !StringRef(snapshot.text).contains("\"hal.interface.");

  Revision revision = describePass(snapshot, changed, function);
  std::optional<Revision> cause = revision;
  if (snapshot.when == Snapshot::Before)
    cause = std::exchange(own.pending, revision);
  else
    own.pending.reset();
  uint64_t fingerprint = excerpt.getFingerprint();
  if (std::exchange(own.fingerprint, fingerprint) == fingerprint &&
      snapshot.when != Snapshot::AfterFailure)
    return;

  // It has not changed, if the dump only now shows something that it uses.
  bool isCompleted = isNew && !changed->isAncestor(function) && own.track;
  if (isCompleted && timeline.tracks[*own.track].revisions.size() == 1) {
    timeline.tracks[*own.track].revisions.clear();
  } else if (!own.track || isCompleted ||
             (!cause && snapshot.pass == firstPass)) {
    own.track = timeline.tracks.size();
    timeline.tracks.push_back(
        {.function = getSymbolName(function).str(),
         .firstPass = snapshot.when == Snapshot::Before ? "" : snapshot.pass,
         .isOnTheSide = getSymbolName(function).starts_with(kSideFunction)});
  }
  Track &track = timeline.tracks[*own.track];
  if (track.revisions.empty() && snapshot.when == Snapshot::After &&
      snapshot.pass == firstPass)
    timeline.unseenFirst = snapshot.pass;
  if (track.revisions.empty() || !cause)
    cause = Revision{
        .pass = {.name = track.revisions.empty() ? "" : "(not in the dump)"},
        .file = snapshot.file,
        .line = snapshot.line};
  cause->text = excerpt.print();
  cause->isLast = snapshot.when == Snapshot::AfterFailure;
  addRevision(own, std::move(*cause));
}

void TimelineBuilder::followAll(Program &program, Operation *changed,
                                Replaced replaced, const Snapshot &snapshot,
                                bool isNew) {
  llvm::SetVector<Operation *> touched;
  for (Operation *function : listEntries(changed)) {
    std::deque<Followed> &earlier = replaced[getSymbolName(function).str()];
    if (function == changed && earlier.empty() && !isPublic(function) &&
        program.users.contains(getSymbolName(function)))
      continue;
    program.functions[function] =
        earlier.empty() ? Followed() : std::move(earlier.front());
    if (!earlier.empty())
      earlier.pop_front();
    touched.insert(function);
  }
  SmallVector<StringRef> names = listStoredGlobals(changed);
  for (Operation *op = changed; op->getParentOp(); op = op->getParentOp())
    names.push_back(getSymbolName(op));
  for (StringRef name : names)
    if (auto users = program.users.find(name);
        !name.empty() && users != program.users.end())
      for (Operation *user : users->second)
        if (program.functions.contains(user))
          touched.insert(user);
  for (Operation *function : touched)
    follow(program, function, changed, snapshot, isNew);

  // A function may live on as another kind of op, or in an inner module.
  llvm::StringSet<> left;
  for (const auto &[name, functions] : replaced)
    for (const Followed &function : functions) {
      if (left.empty())
        changed->walk([&](Operation *op) {
          left.insert(isFunction(op) && !isPublic(op) ? "" : getSymbolName(op));
        });
      if (!function.track || !function.isExported || left.contains(name))
        continue;
      Revision lost = snapshot.when == Snapshot::Before && function.pending
                          ? *function.pending
                          : describePass(snapshot, changed, changed);
      lost.problem = "the public function is gone, or has another name";
      addRevision(function, lost);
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
      if (!function.track ||
          !StringRef(snapshot.text)
               .contains(timeline.tracks[*function.track].function))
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
  firstPass = firstPass.value_or(snapshot.pass);
  ++numSnapshots;
  size_t numRunning = running.size();
  if (snapshot.when == Snapshot::Before)
    running.push_back(&snapshot);
  else if (auto begun = llvm::find_if(
               llvm::reverse(running),
               [&](const Snapshot *own) { return own->pass == snapshot.pass; });
           begun != running.rend())
    running.erase(std::prev(begun.base()));
  endsRunningPass = running.size() < numRunning;
  if (snapshot.when == Snapshot::AfterFailure) {
    hasFailed = true;
    timeline.lastPass = snapshot.pass;
  }
  if (snapshot.text.empty() && snapshot.problem.empty())
    return Error::success();

  StringRef text = StringRef(snapshot.text).split("\n{-#").first;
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
  return splice(op, snapshot);
}

Timeline TimelineBuilder::finish(bool endsInPass) {
  for (const Track &track : timeline.tracks) {
    // IREE gives a function from torch this suffix.
    StringRef name = track.function;
    name.consume_back(kAsyncSuffix);
    outside.erase(name.str());
  }
  for (const auto &[name, forms] : outside)
    if (forms.size() > 1)
      timeline.neverInScope.push_back(name);
  if (hasFailed || running.empty())
    return std::move(timeline);
  const Snapshot &last = *running.back();
  if (endsInPass)
    timeline.lastPass = last.pass;
  for (Program &program : programs)
    for (auto &[op, function] : program.functions) {
      if (!function.pending || function.pending->pass.name != last.pass)
        continue;
      function.pending->isLast = true;
      if (endsInPass)
        addRevision(function, *function.pending);
      else
        timeline.unseenLast = last.pass;
    }
  return std::move(timeline);
}

Expected<Timeline> forall::makeTimeline(ArrayRef<Snapshot> snapshots,
                                        bool endsInPass, int64_t maxDepth) {
  TimelineBuilder builder(maxDepth);
  for (const Snapshot &snapshot : snapshots)
    if (Error error = builder.add(snapshot))
      return error;
  Timeline timeline = builder.finish(endsInPass);
  dropWrappers(timeline);
  splitAtDemotions(timeline);
  markStrippedAssertions(timeline);
  markEveryThread(timeline, snapshots);
  return timeline;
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
