// Has the compiler apply the steps of a case, and the judge compare the result
// with the original, inside the calling process.

#ifndef FORALL_CHECK_CASERUNNER_H
#define FORALL_CHECK_CASERUNNER_H

#include "check/Judge.h"
#include "sources/Parse.h"
#include "targets/Steps.h"

namespace forall {

/// Some of the steps of a case. The program after the first `begin` steps is
/// taken as the original, and the one after the first `end` steps is judged.
struct StepRange {
  unsigned begin = 0;
  unsigned end = kAllSteps;
  FORALL_FIELDS(begin, end)
};

/// What a compiler makes of a case, as far as it takes to tell two results
/// apart.
struct Product {
  enum Status : uint8_t {
    /// The case could not be given to it.
    NotTaken,
    /// See `CompilerSettings::mayGiveUp`.
    NotRun,
    Broken,
    /// A pass has failed with an error that the case does not expect.
    Failed,
    Unchanged,
    Changed,
    Last = Changed,
  };
  Status status = NotTaken;
  /// Stands for its output. Empty for the first three.
  std::string digest;
  FORALL_FIELDS(status, digest)

  bool isSameAs(const Product &other) const {
    return !digest.empty() && digest == other.digest;
  }
};

/// How much of a case a target is asked for ahead of time.
enum class Prefetch : uint8_t {
  /// Its reading of the text.
  Reading,
  /// Also the result.
  Result,
  /// Also what each step is given, and makes of it.
  EachStep,
  Last = EachStep,
};

/// The compiler under test may crash or hang in here; `Sandbox` is the safe way
/// in.
class CaseRunner {
public:
  CaseRunner(mlir::MLIRContext &context, const CheckOptions &options)
      : CaseRunner(context, options, {}, std::make_shared<Loaded>()) {}
  /// A runner with other settings, which shares the loaded case.
  CaseRunner with(const Settings &other) const {
    return {context, options, other, loaded};
  }

  /// Applies the steps and judges the result.
  Judgement check(const Case &input, StepRange range = {});
  Judgement compare(const Case &before, const Case &after);
  /// Applies the steps, and runs nothing.
  Product compileOnly(const Case &input);
  /// For each pass of the case: whether it changes, breaks or refuses what it
  /// is given. Passes that only clean up after others are left out.
  std::map<std::string, bool> findActivePasses(const Case &input);
  /// `input` in the spelling of the linked MLIR, which can be edited, and
  /// without its comments. Null if it cannot be read. `pipeline` gets the
  /// passes that go with that.
  mlir::OwningOpRef<mlir::ModuleOp> translate(const Case &input,
                                              std::string &pipeline);
  /// Has the target work on all of `inputs` at once.
  void prefetch(ArrayRef<Case> inputs, Prefetch extent);
  Transformed apply(Compilation compilation) const {
    return options.target->apply(std::move(compilation), compiling);
  }

  /// Runs the original program. The rest is of use only after this succeeds.
  /// Once the case is read, `mayStop` can say that no run is needed.
  std::optional<Outcome> load(const Case &input, unsigned firstStep = 0,
                              function_ref<bool()> mayStop = nullptr);
  /// Only reads the case, which is all that `getSteps` needs.
  bool loadSteps(const Case &input) {
    return (loaded->key && std::get<Case>(*loaded->key) == input) ||
           !parse(input);
  }
  const Steps &getSteps() const { return *loaded->steps; }
  const Judge &getJudge() const { return *loaded->judge; }
  const References &getOriginal() const { return getJudge().getReferences(); }
  /// Whether `load` has succeeded.
  bool hasRun() const { return loaded->key.has_value(); }
  /// One run for each entry point, by its name.
  const std::vector<std::pair<std::string, Reference>> &getReferences() const {
    return getOriginal().runs;
  }

  mlir::MLIRContext &getContext() const { return context; }
  const CheckOptions &getOptions() const { return options; }

private:
  /// Blame asks about one case several times, so the last is kept.
  struct Loaded {
    std::unique_ptr<Steps> steps;
    /// The result of the first few steps, if that is the original.
    mlir::OwningOpRef<mlir::ModuleOp> base;
    std::optional<Judge> judge;
    /// Set once the original has run: the case, its first step, and
    /// `Settings::runsWhole`.
    std::optional<std::tuple<Case, unsigned, bool>> key;

    void clear() {
      key.reset();
      judge.reset();
      steps = nullptr;
    }
  };
  CaseRunner(mlir::MLIRContext &context, const CheckOptions &options,
             Settings settings, std::shared_ptr<Loaded> loaded)
      : context(context), options(options), settings(settings),
        compiling(options.forCompiler(settings)), loaded(std::move(loaded)) {}

  static Outcome badInput(const Twine &message) {
    return Outcome::make(Reason::BadInput, message).at(Stage::Input);
  }
  std::optional<Outcome> parse(const Case &input);
  mlir::OwningOpRef<mlir::ModuleOp>
  parseText(const Case &input, Outcome &problem, bool verifies = true) const;
  /// Whether the target can be handed the text of `input` as it is.
  bool targetMayRead(const Case &input) const;
  /// Asks the target to print `input` as it has read it.
  Compilation requestEcho(const Case &input) const;

  /// `check`, which does not try again with plain arguments for encoded ones.
  Judgement checkAsGiven(const Case &input, StepRange range);
  /// See `Case::isOnlyCompiled`.
  Outcome checkWithoutRun(const Case &input, StepRange range);
  /// What the compiler alone shows, where `problem` keeps the original from
  /// running.
  Outcome checkCompilerAlone(const Case &input, StepRange range,
                             Outcome problem);
  Budget getBudget(const Case &input) const;
  /// Judges `result`, which is that of the first `count` steps.
  Judgement judgeResult(Transformed result, unsigned count,
                        Budget budget) const;
  /// What a step asks and does not get, at a size that is tried. May be empty.
  StringRef findBrokenPrecondition(StepRange range, Budget budget) const;

  mlir::MLIRContext &context;
  const CheckOptions &options;
  const Settings settings;
  const CompilerSettings compiling;
  std::shared_ptr<Loaded> loaded;
};

} // namespace forall

#endif // FORALL_CHECK_CASERUNNER_H
