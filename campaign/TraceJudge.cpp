// There are three rounds. Each pass is judged briefly against the IR before it.
// Then the IR on both sides of each gap is compared. Last, each stretch of
// passes that have all passed is judged thoroughly, as a whole.

#include "campaign/TraceJudge.h"

#include "campaign/Scheduler.h"
#include "check/Versions.h"
#include "compiler/Registration.h"
#include "report/Progress.h"

using namespace forall;

namespace {
struct CompareVersions {
  std::vector<Case> versions;
  Effort effort = Effort::Brief;
  FORALL_FIELDS(versions, effort)

  VersionVerdict serve(Sandbox &sandbox) const {
    sandbox.effort = effort;
    return compareVersions(sandbox, versions);
  }
};

using Stretch = llvm::MutableArrayRef<TraceStep>;

class TraceJudge {
public:
  explicit TraceJudge(const TraceJudgeOptions &options)
      : sandbox(*context, options.check), scheduler(options.jobs, sandbox) {}

  Error judgeEach(Stretch steps);
  Error bridgeGaps(Stretch steps);
  Error judgeWholes(Stretch steps);

private:
  Error run(StringRef what, ArrayRef<Stretch> stretches,
            function_ref<CompareVersions(Stretch)> getTask,
            function_ref<void(Stretch, VersionVerdict &)> collect);

  std::unique_ptr<mlir::MLIRContext> context = createContext();
  Sandbox sandbox;
  Scheduler<Sandbox> scheduler;
  Progress progress;
};
} // namespace

Error TraceJudge::run(StringRef what, ArrayRef<Stretch> stretches,
                      function_ref<CompareVersions(Stretch)> getTask,
                      function_ref<void(Stretch, VersionVerdict &)> collect) {
  size_t numDone = 0;
  Error error = scheduler.runInOrder<CompareVersions>(
      [&](size_t number) {
        return number < stretches.size()
                   ? std::optional(getTask(stretches[number]))
                   : std::nullopt;
      },
      [&](VersionVerdict &reply) {
        collect(stretches[numDone++], reply);
        return Error::success();
      },
      [&] {
        if (numDone < stretches.size())
          progress.update([&] {
            return strfmt("{0} {1} of {2}, in @{3}", what, numDone + 1,
                          stretches.size(),
                          stretches[numDone].front().track->function);
          });
      });
  progress.clear();
  return error;
}

static CompareVersions compareEnds(Stretch steps) {
  return {{steps.front().getBefore(), steps.back().getAfter()}};
}

/// The longest runs of steps of one track that are all `isPart`.
static std::vector<Stretch>
findStretches(Stretch steps, function_ref<bool(const TraceStep &)> isPart,
              size_t leastSize) {
  std::vector<Stretch> stretches;
  while (!steps.empty()) {
    size_t size =
        steps
            .take_while([&](const TraceStep &step) {
              return step.track == steps.front().track && isPart(step);
            })
            .size();
    if (size >= leastSize)
      stretches.push_back(steps.take_front(size));
    steps = steps.drop_front(std::max<size_t>(size, 1));
  }
  return stretches;
}

Error TraceJudge::judgeEach(Stretch steps) {
  std::vector<Stretch> each;
  for (TraceStep &step : steps) {
    StringRef problem = step.after->problem.empty() ? step.before->problem
                                                    : step.after->problem;
    if (step.after->isLast)
      step.outcome = Outcome::make(Verdict::Declined, "the pass did not end");
    else if (!problem.empty())
      step.outcome =
          Outcome::lacking("a dump that can be read", {problem.str()});
    else
      each.emplace_back(step);
  }
  return run("pass", each, compareEnds, [](Stretch one, VersionVerdict &reply) {
    TraceStep &step = one.front();
    Outcome &outcome = step.outcome = std::move(reply.outcome);
    // Only the program as it came is the user's.
    if (outcome.verdict == Verdict::BadInput && !step.before->pass.name.empty())
      outcome.verdict = Verdict::Unsupported;
    outcome.message.text = replaced(
        outcome.message.text, "the original program", "the IR before the pass");
  });
}

static bool isGap(const TraceStep &step) {
  return getExitCode(step.outcome.verdict) == ExitTrouble;
}

Error TraceJudge::bridgeGaps(Stretch steps) {
  std::vector<Stretch> gaps = findStretches(steps, isGap, /*leastSize=*/2);
  llvm::erase_if(gaps, [](Stretch gap) {
    return gap.front().before->text.empty() || gap.back().after->text.empty();
  });
  return run("gap", gaps, compareEnds, [](Stretch gap, VersionVerdict &reply) {
    std::string passes =
        strfmt("the {0} passes from {1} to {2}", gap.size(),
               gap.front().after->pass.name, gap.back().after->pass.name);
    TraceStep &last = gap.back();
    if (reply.outcome.verdict == Verdict::Pass)
      for (TraceStep &step : gap)
        step.outcome.notes.push_back({passes + " pass as a whole"});
    if (!isFailure(reply.outcome.verdict))
      return;
    last.before = gap.front().before;
    last.outcome = std::move(reply.outcome);
    last.outcome.notes.push_back(
        {"the fault is in one of " + passes + ", which cannot be told apart"});
  });
}

Error TraceJudge::judgeWholes(Stretch steps) {
  auto isRight = [](const TraceStep &step) {
    return getExitCode(step.outcome.verdict) == ExitOk && !step.after->isLast;
  };
  return run(
      "stretch", findStretches(steps, isRight, /*leastSize=*/1),
      [](Stretch whole) {
        CompareVersions task{{whole.front().getBefore()}, Effort::Full};
        for (const TraceStep &step : whole)
          task.versions.push_back(step.getAfter());
        return task;
      },
      [](Stretch whole, VersionVerdict &reply) {
        TraceStep &step = whole[reply.version - 1];
        if (whole.size() == 1 && reply.outcome.verdict == Verdict::Pass)
          step.outcome = reply.outcome;
        if (!isFailure(reply.outcome.verdict))
          return;
        step.outcome = std::move(reply.outcome);
        if (reply.isOfOnePass)
          return;
        step.before = whole.front().before;
        step.outcome.notes.push_back({"it shows only against the IR before " +
                                      whole.front().after->pass.name});
      });
}

Expected<std::vector<TraceStep>>
forall::judgeTracks(ArrayRef<Track> tracks, const TraceJudgeOptions &options) {
  std::vector<TraceStep> steps;
  for (const Track &track : tracks)
    for (size_t i = 1; i < track.revisions.size(); ++i)
      steps.push_back({&track, &track.revisions[i - 1], &track.revisions[i]});
  TraceJudge judge(options);
  Error error = judge.judgeEach(steps);
  if (error || (error = judge.bridgeGaps(steps)) ||
      (error = judge.judgeWholes(steps)))
    return error;
  // These changed only how the function is printed.
  llvm::erase_if(steps, [](const TraceStep &step) {
    return step.outcome.verdict == Verdict::Declined && !step.after->isLast;
  });
  llvm::sort(steps, [](const TraceStep &lhs, const TraceStep &rhs) {
    return lhs.after->order < rhs.after->order;
  });
  return steps;
}
