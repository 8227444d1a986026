// The policy of `fuzz`. Jobs check cases in batches, and results are counted in
// the order of the cases' numbers, so the number of jobs changes nothing.
// Triage runs ahead on any free job, but its result counts only if no earlier
// case has explained the failure by the time that its turn comes.

#include "campaign/Fuzz.h"

#include "campaign/DeviceRuns.h"
#include "campaign/FuzzRun.h"
#include "campaign/Scheduler.h"
#include "campaign/StaleIssues.h"
#include "compiler/Registration.h"
#include "core/Interrupts.h"
#include "report/BugReport.h"
#include "store/KnownIssueFile.h"
#include "triage/Blame.h"
#include "triage/Triage.h"

using namespace forall;

/// A failure that is on record is reduced anyway if its number is a multiple of
/// this, a prime. A new bug that shares a case with a known trigger shows up
/// so.
static int64_t getAuditInterval(const Target &target) {
  return target.capabilities.isSlowToStart ? 15991 : 797;
}

namespace {
/// What a job works with.
struct FuzzJob {
  const CampaignOptions &options;
  Sandbox sandbox;
  Evidence evidence;
  DeviceRuns devices;
};

/// Checks cases, and blames those that fail.
struct CheckBatch {
  std::vector<Draw> draws;
  FORALL_FIELDS(draws)

  std::vector<CaseRecord> serve(FuzzJob &job) const;
};

struct TriageCase {
  CaseRecord checked;
  unsigned budget = 0;
  bool isAudit = false;
  FORALL_FIELDS(checked, budget, isAudit)

  struct Reply {
    /// The case as a fresh process sees it.
    CaseRecord record;
    std::optional<Finding> finding;
    FORALL_FIELDS(record, finding)
  };
  Reply serve(FuzzJob &job) const;
};

/// A case that waits for its turn to be counted.
struct PendingCase {
  enum State : uint8_t { Checking, Checked, InTriage, Triaged };
  State state = Checking;
  CaseRecord record;
  /// Whether it is reduced although it is on record.
  bool isAudit = false;
  std::optional<Finding> finding;
};

class FuzzPolicy {
public:
  FuzzPolicy(mlir::MLIRContext &context, const CampaignOptions &options,
             FuzzRun &run)
      : options(options), run(run),
        job{options,
            {context, options.check},
            {context, options.check, options.reference, options.known},
            {context, options.check, options.source}},
        scheduler(options.jobs, job), next(run.summary.nextCase) {}
  Error runCases(Progress &progress);

  /// Makes `runCases` end ahead of the first case that fails.
  bool stopsAtFailure = false;
  bool hasStopped = false;

private:
  bool needsTriage(const PendingCase &entry) const;
  bool startTriage();
  void startChecks();
  Error countReadyCases();

  const CampaignOptions &options;
  FuzzRun &run;
  FuzzJob job;
  Scheduler<FuzzJob> scheduler;
  std::map<uint64_t, PendingCase> pending;
  uint64_t next;
  /// The first batch is taken even if time is up, so that a failure which an
  /// earlier policy stopped at is not lost.
  bool hasStarted = false;
};
} // namespace

Summary CampaignOptions::describe() const {
  const Executors &executors = check.executors;
  std::string settings = strfmt(
      "{0} {1} {2} {3} {4} {5} {6}{7}{8}{9}", source.seed, source.fault,
      joined(llvm::map_range(source.families, std::mem_fn(&Family::name))),
      check.target->version, executors.has(Executor::Interp),
      joinNames(executors.getLowered()), known.path.empty(), aim.getDigest(),
      isGuided ? " guided" : "",
      source.warpSize == gen::kUsualWarpSize
          ? ""
          : strfmt(" {0} lanes", source.warpSize));
  std::vector<std::string> required;
  if (!executors.isAuto)
    for (Executor executor : executors.getLowered())
      required.emplace_back(getName(executor));
  return {.seed = std::to_string(source.seed),
          .shard = strfmt("{0}/{1}", shard, numShards),
          .fault = source.fault,
          .target = check.target->name,
          .targetVersion = check.target->version,
          .device = executors.describeGpus(),
          .jobs = jobs,
          .requiredExecutors = required,
          .sampledExecutor =
              executors.sampled ? getName(*executors.sampled).str() : "",
          .campaign = digest(settings),
          .build = check.target->getBuild(),
          .nextCase = int64_t(shard)};
}

/// Notes in each record of a derived case which of its passes have acted. A
/// pass that is alone in its pipeline needs no further compilation for that.
static void addActivePasses(Sandbox &sandbox, const Settings &settings,
                            ArrayRef<Case> inputs, ArrayRef<Outcome> outcomes,
                            ArrayRef<CaseRecord *> records) {
  std::vector<Case> unclear;
  SmallVector<CaseRecord *> waiting;
  for (auto [input, outcome, record] :
       llvm::zip_equal(inputs, outcomes, records)) {
    if (!record->isDerived || input.pipeline.empty() ||
        !(record->discarded.empty() || outcome.is(Reason::OnlyCompiled)))
      continue;
    std::vector<PipelinePass> passes = splitPipeline(input.pipeline);
    if (passes.size() == 1) {
      record->passes[passes.front().name] = !outcome.is<Declined>();
      continue;
    }
    unclear.push_back(input);
    waiting.push_back(record);
  }
  for (auto [record, passes] :
       llvm::zip_equal(waiting, sandbox.findActivePasses(unclear, settings)))
    record->passes = std::move(passes);
}

std::vector<CaseRecord> CheckBatch::serve(FuzzJob &job) const {
  Settings settings{.effort = Effort::Sampled,
                    .timeout = kQuickTimeout,
                    .compilesUnsupported = false};
  std::vector<SourcedCase> cases =
      job.options.aim.makeCases(job.sandbox, job.options.source, draws);
  std::vector<CaseRecord> records;
  records.reserve(cases.size());
  std::vector<Case> inputs, failing;
  SmallVector<CaseRecord *> checked;
  for (auto [draw, subject] : llvm::zip_equal(draws, cases))
    if (records.emplace_back(CaseRecord::of(int64_t(draw.number), subject))
            .discarded.empty()) {
      inputs.push_back(subject.input);
      checked.push_back(&records.back());
    }
  std::vector<Outcome> outcomes = job.sandbox.probeAll(inputs, settings);
  for (auto [input, outcome, record] :
       llvm::zip_equal(inputs, outcomes, checked)) {
    record->setOutcome(outcome);
    if (outcome.isFailureOrSuspect() && record->discarded.empty())
      failing.push_back(input);
    if (record->numNewBlocks || !outcome.isOk())
      record->input = input;
  }

  addActivePasses(job.sandbox, settings, inputs, outcomes, checked);
  Clock::time_point start = Clock::now();
  job.sandbox.prefetch(failing, settings, Prefetch::EachStep);
  auto isKnown = [&](const Case &input, Failure &own) {
    return job.evidence.examine(input, own);
  };
  for (auto [input, outcome, record] :
       llvm::zip_equal(inputs, outcomes, checked)) {
    if (outcome.isFailureOrSuspect() && record->discarded.empty())
      record->addFailures(
          blame(job.sandbox, input, outcome, settings, isKnown));
    record->triageSeconds = secondsSince(std::exchange(start, Clock::now()));
  }
  for (auto [subject, record] : llvm::zip_equal(cases, records))
    job.devices.complete(subject, record, isKnown);
  return records;
}

TriageCase::Reply TriageCase::serve(FuzzJob &job) const {
  Clock::time_point start = Clock::now();
  SourcedCase subject = checked.recall(job.options.source);
  Sandbox &sandbox = checked.deviceWarpSize ? job.devices.sandbox : job.sandbox;
  Triaged result =
      triage(sandbox, subject.input,
             {budget,
              subject.origin ? &*subject.origin : nullptr,
              &job.evidence,
              nullptr,
              job.options.getSecondsToReduce(),
              subject.isDerived(),
              checked.wasMiscompiled,
              {},
              isAudit && job.options.known.find(checked.failures.back())});
  Reply reply{CaseRecord::of(checked.index, subject), result.finding};
  reply.record.input = subject.input;
  reply.record.lacksEvidence = checked.lacksEvidence;
  reply.record.passes = checked.passes;
  if (reply.finding)
    addBugReport(*reply.finding, *job.options.check.target);
  reply.record.setOutcome(result.outcome);
  if (checked.deviceWarpSize) {
    reply.record = checked;
    reply.record.failures.clear();
  }
  reply.record.triageSeconds = secondsSince(start);
  return reply;
}

/// The record of a case whose job died, which is the harness's fault.
static CaseRecord recordLostCase(uint64_t number, std::string problem) {
  return {.index = int64_t(number),
          .family = "unknown",
          .message = std::move(problem)};
}

bool FuzzPolicy::needsTriage(const PendingCase &entry) const {
  return entry.state == PendingCase::Checked &&
         !entry.record.failures.empty() &&
         (entry.isAudit || !run.explains(entry.record.failures.back()));
}

bool FuzzPolicy::startTriage() {
  // While a failure is being reduced, one like it will probably be a hit.
  SmallVector<const Signature *> underWay;
  for (auto &[number, entry] : pending) {
    if (entry.record.failures.empty())
      continue;
    const Signature &failure = entry.record.failures.back();
    if (entry.state == PendingCase::InTriage || entry.finding)
      underWay.push_back(&failure);
    if (!needsTriage(entry) ||
        llvm::any_of(underWay, [&](const Signature *other) {
          return other->step == failure.step &&
                 other->symptom == failure.symptom;
        }))
      continue;
    entry.state = PendingCase::InTriage;
    // An audit needs to get rid of the trigger, and no more.
    constexpr unsigned kEvidenceBudget = 120;
    unsigned budget = wasInterrupted() ? 0
                      : entry.isAudit && entry.record.lacksEvidence
                          ? kEvidenceBudget
                          : getDefaultBudget(*options.check.target);
    scheduler.start(TriageCase{entry.record, budget, entry.isAudit},
                    [this, number, &entry](Expected<TriageCase::Reply> reply) {
                      entry.state = PendingCase::Triaged;
                      if (!reply) {
                        entry.record =
                            recordLostCase(number, toString(reply.takeError()));
                        return countReadyCases();
                      }
                      run.summary.triageSeconds += reply->record.triageSeconds;
                      run.summary.unconfirmed += !reply->finding;
                      if (reply->finding)
                        reply->record.failures =
                            std::move(entry.record.failures);
                      entry.record = std::move(reply->record);
                      entry.finding = std::move(reply->finding);
                      return countReadyCases();
                    });
    return true;
  }
  return false;
}

void FuzzPolicy::startChecks() {
  if (std::exchange(hasStarted, true) &&
      (wasInterrupted() || run.getSeconds() >= options.seconds))
    return;
  // Whatever is checked has to be counted before the run ends, so stay close.
  size_t batchSize = options.source.hasSlowFamily()
                         ? kSlowBatchSize
                         : job.sandbox.getBatchSize();
  if (pending.size() > 4 * job.sandbox.getBatchSize() * options.jobs &&
      llvm::any_of(pending,
                   [&](auto &item) { return needsTriage(item.second); }))
    return;
  CheckBatch batch;
  SmallVector<uint64_t> numbers;
  for (; next < options.cases && batch.draws.size() < batchSize;
       next += options.numShards) {
    batch.draws.push_back(run.guide ? run.guide->draw(next) : Draw{next});
    numbers.push_back(next);
    pending.try_emplace(next);
  }
  if (numbers.empty())
    return;
  scheduler.start(
      batch, [this, numbers](Expected<std::vector<CaseRecord>> records) {
        std::string problem = records ? "" : toString(records.takeError());
        for (auto [i, number] : llvm::enumerate(numbers)) {
          PendingCase &entry = pending[number];
          entry.state = PendingCase::Checked;
          entry.record = problem.empty() ? std::move((*records)[i])
                                         : recordLostCase(number, problem);
          run.summary.triageSeconds += entry.record.triageSeconds;
        }
        return countReadyCases();
      });
}

Error FuzzPolicy::countReadyCases() {
  for (; !pending.empty(); pending.erase(pending.begin())) {
    auto &[number, entry] = *pending.begin();
    hasStopped = stopsAtFailure && !entry.record.failures.empty();
    if (hasStopped)
      break;
    bool isExplained = !entry.record.failures.empty() &&
                       run.explains(entry.record.failures.back());
    entry.isAudit |= entry.state == PendingCase::Checked && isExplained &&
                     !wasInterrupted() &&
                     ((number > 0 &&
                       number % getAuditInterval(*options.check.target) == 0) ||
                      run.needsEvidence(entry.record));
    if (entry.state == PendingCase::Checking ||
        entry.state == PendingCase::InTriage || needsTriage(entry))
      break;
    if (isExplained && !entry.isAudit)
      entry.finding.reset();
    if (Error error = run.add(entry.record, std::move(entry.finding)))
      return error;
  }
  return Error::success();
}

Error FuzzPolicy::runCases(Progress &progress) {
  return scheduler.run(
      [&] {
        if (!startTriage())
          startChecks();
      },
      [&] {
        progress.update([&] { return run.describeProgress(); });
        // Once the run is red, what is left to examine gets only so long.
        constexpr double kLeastOvertime = 30;
        return !hasStopped &&
               !(run.hasFindings() &&
                 run.getSeconds() > options.seconds + std::max(options.seconds,
                                                               kLeastOvertime));
      });
}

static Error runCases(mlir::MLIRContext &context, CampaignOptions &options,
                      FuzzRun &run, Progress &progress) {
  // The list that ships with the linked MLIR matters only once a case fails.
  if (options.check.target->capabilities.isOwnMlir && !run.hasFindings() &&
      options.known.path == findShippedKnownIssues()) {
    FuzzPolicy untilFailure(context, options, run);
    untilFailure.stopsAtFailure = true;
    if (Error error = untilFailure.runCases(progress);
        error || !untilFailure.hasStopped)
      return error;
  }
  Clock::time_point start = Clock::now();
  dropStaleIssues(context, options, run);
  // `--time` is for the search.
  options.seconds += secondsSince(start);
  run.dropAcceptedFindings();
  return FuzzPolicy(context, options, run).runCases(progress);
}

Expected<ExitCode> forall::runCampaign(CampaignOptions options) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  Progress progress;

  FuzzRun run(options, progress);
  if (Error error = run.open())
    return error;
  progress.say(strfmt("fuzzing {0} with seed {1} on {2} job{3}",
                      options.check.target->describe(), options.source.seed,
                      options.jobs, options.jobs == 1 ? "" : "s"));
  if (!options.aim.isPlain())
    progress.say("testing " + options.aim.describe());
  if (options.isGuided)
    if (Error error = run.startGuide(*context))
      return error;
  // Fail now, not after an hour, if the folder cannot be written.
  if (Error error = run.save())
    return error;
  catchInterrupts();
  Error error = runCases(*context, options, run, progress);
  progress.clear();
  run.summary.isFinished = !wasInterrupted();
  if (error || (error = run.save()))
    return error;
  return run.conclude();
}
