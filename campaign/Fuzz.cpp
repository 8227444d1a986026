// Hands cases and triage to lanes, and settles the results in the order of the
// cases' numbers. Triage runs ahead on any free lane, but its result counts
// only if no earlier case has explained the failure by the time that its turn
// comes.

#include "campaign/Fuzz.h"

#include "campaign/FuzzRun.h"
#include "campaign/Job.h"
#include "compiler/Registration.h"
#include "core/Files.h"
#include "report/Progress.h"
#include "triage/Triage.h"

#include <csignal>
#include <deque>
#include <list>

using namespace forall;

/// A failure that is on record is reduced anyway if its number is a multiple of
/// this, a prime. A new bug that shares a case with a known trigger shows up
/// so.
static int64_t getAuditInterval(const Target &target) {
  return target.capabilities.isSlowToStart ? 15991 : 797;
}

static volatile std::sig_atomic_t interrupted = 0;

namespace {
/// A case that waits for its turn to be counted.
struct Pending {
  enum State : uint8_t { Checking, Checked, InTriage, Triaged };
  State state = Checking;
  CaseRecord record;
  bool isAudit = false;
  std::optional<Finding> finding;
};

class Campaign {
public:
  Campaign(mlir::MLIRContext &context, const CampaignOptions &options,
           FuzzRun &ledger, Progress &progress)
      : options(options), ledger(ledger), progress(progress),
        next(ledger.summary.next) {
    for (unsigned i = 0; i < options.jobs; ++i)
      jobs.emplace_back(context, options);
  }
  Error run();

  /// Makes `run` end ahead of the first case that fails.
  bool stopsAtFailure = false;
  bool hasStopped = false;

private:
  struct Job {
    Job(mlir::MLIRContext &context, const CampaignOptions &options)
        : lane(context, options) {}
    JobProcess lane;
    /// The cases that it is working on.
    SmallVector<int64_t> indices;
  };

  bool needsTriage(const Pending &entry) const;
  void dispatch(Job &job);
  void collect(Job &job);
  Error settle();

  const CampaignOptions &options;
  FuzzRun &ledger;
  Progress &progress;
  std::list<Job> jobs;
  std::map<int64_t, Pending> pending;
  uint64_t next;
  /// The first batch is taken even if time is up, so that a failure which an
  /// earlier campaign stopped at is not lost.
  bool hasStarted = false;
};
} // namespace

Summary CampaignOptions::describe() const {
  const Executors &executors = check.executors;
  std::string settings = strfmt(
      "{0} {1} {2} {3} {4} {5} {6}", source.seed, source.fault,
      joined(llvm::map_range(source.families, std::mem_fn(&Family::name))),
      check.target->version, executors.interp,
      joinNames(executors.getLowered()), known.path.empty());
  return {.seed = std::to_string(source.seed),
          .shard = strfmt("{0}/{1}", shard, numShards),
          .fault = source.fault,
          .target = check.target->name,
          .targetVersion = check.target->version,
          .device = check.getGpuName(),
          .jobs = jobs,
          .campaign = digest(settings),
          .build = check.target->getBuild(),
          .next = int64_t(shard)};
}

bool Campaign::needsTriage(const Pending &entry) const {
  return entry.state == Pending::Checked && !entry.record.failures.empty() &&
         (entry.isAudit || !ledger.explains(entry.record.failures.back()));
}

void Campaign::dispatch(Job &job) {
  bool isOver = std::exchange(hasStarted, true) &&
                (interrupted || ledger.getSeconds() >= options.seconds);
  // While a failure is being reduced, one like it will probably be a hit.
  SmallVector<const Signature *> underWay;
  for (auto &[index, entry] : pending) {
    if (entry.record.failures.empty())
      continue;
    const Signature &failure = entry.record.failures.back();
    if (entry.state == Pending::InTriage || entry.finding)
      underWay.push_back(&failure);
    if (!needsTriage(entry) ||
        llvm::any_of(underWay, [&](const Signature *other) {
          return other->step == failure.step &&
                 other->symptom == failure.symptom;
        }))
      continue;
    entry.state = Pending::InTriage;
    job.indices = {index};
    return job.lane.startTriage(
        index, interrupted ? 0 : getDefaultBudget(*options.check.target));
  }
  // Whatever is checked has to be settled before the run ends, so stay close.
  if (pending.size() > 4 * job.lane.getBatchSize() * options.jobs &&
      llvm::any_of(pending,
                   [&](auto &item) { return needsTriage(item.second); }))
    return;
  for (; !isOver && next < options.cases &&
         job.indices.size() < job.lane.getBatchSize();
       next += options.numShards) {
    job.indices.push_back(int64_t(next));
    pending[int64_t(next)];
  }
  if (!job.indices.empty())
    job.lane.startChecks(job.indices);
}

void Campaign::collect(Job &job) {
  Expected<JobProcess::Result> result = job.lane.receive();
  std::string problem = result ? "" : toString(result.takeError());
  for (auto [i, index] : llvm::enumerate(job.indices)) {
    Pending &entry = pending[index];
    bool wasInTriage = entry.state == Pending::InTriage;
    entry.state = wasInTriage ? Pending::Triaged : Pending::Checked;
    CaseRecord record = {
        .index = index, .family = "unknown", .message = problem};
    if (problem.empty())
      record = std::move(result->records[i]);
    ledger.summary.triageSeconds += record.triageSeconds;
    if (wasInTriage && problem.empty() && result->finding) {
      entry.finding = std::move(result->finding);
      record.failures = std::move(entry.record.failures);
    } else if (wasInTriage && problem.empty()) {
      ++ledger.summary.unconfirmed;
    }
    entry.record = std::move(record);
  }
  job.indices.clear();
}

Error Campaign::settle() {
  for (; !pending.empty(); pending.erase(pending.begin())) {
    auto &[index, entry] = *pending.begin();
    hasStopped = stopsAtFailure && !entry.record.failures.empty();
    if (hasStopped)
      break;
    bool isExplained = !entry.record.failures.empty() &&
                       ledger.explains(entry.record.failures.back());
    entry.isAudit |=
        entry.state == Pending::Checked && isExplained && index > 0 &&
        index % getAuditInterval(*options.check.target) == 0 && !interrupted;
    if (entry.state == Pending::Checking || entry.state == Pending::InTriage ||
        needsTriage(entry))
      break;
    if (isExplained && !entry.isAudit)
      entry.finding.reset();
    if (Error error = ledger.add(entry.record, std::move(entry.finding)))
      return error;
  }
  return Error::success();
}

Error Campaign::run() {
  while (true) {
    SmallVector<ChildProcess *> busy;
    for (Job &job : jobs) {
      if (job.indices.empty())
        dispatch(job);
      if (!job.indices.empty())
        busy.push_back(&job.lane.process);
    }
    if (busy.empty())
      return Error::success();
    ChildProcess *ready = ChildProcess::waitForAny(busy, 0.2);
    for (Job &job : jobs)
      if (&job.lane.process == ready)
        collect(job);
    if (Error error = settle())
      return error;
    if (hasStopped)
      return Error::success();
    progress.update([&] { return ledger.describeProgress(); });
  }
}

/// The first signal ends the run in good order, and a second one at once.
static void catchInterrupts() {
  struct sigaction action = {};
  action.sa_handler = [](int) { interrupted = 1; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (int signal : {SIGINT, SIGTERM})
    sigaction(signal, &action, nullptr);
}

/// An entry whose bug is surely gone could only hide another bug.
static void dropStaleIssues(mlir::MLIRContext &context,
                            CampaignOptions &options, FuzzRun &ledger) {
  Sandbox sandbox(context,
                  {.target = options.check.target, .timeout = kQuickTimeout});
  std::map<std::string, Case> reproducers;
  std::map<std::string, std::string> unreadable;
  for (const KnownIssue &issue : options.known.issues)
    if (Expected<Case> input = options.known.loadReproducer(issue))
      reproducers[issue.id] = std::move(*input);
    else
      unreadable[issue.id] = toString(input.takeError());
  sandbox.prefetch(llvm::to_vector(llvm::make_second_range(reproducers)),
                   /*forBlame=*/true);
  llvm::erase_if(options.known.issues, [&](const KnownIssue &issue) {
    std::optional<std::string> reason =
        unreadable.contains(issue.id)
            ? unreadable[issue.id]
            : issue.findStaleness(sandbox, reproducers[issue.id]);
    if (reason)
      ledger.addStale(issue, *reason);
    return reason && !issue.dependsOnHeap();
  });
}

static Error runCases(mlir::MLIRContext &context, CampaignOptions &options,
                      FuzzRun &ledger, Progress &progress) {
  // The list that ships with the linked MLIR matters only once a case fails.
  if (options.check.target->capabilities.isOwnMlir &&
      options.known.path == KnownIssues::findDefault()) {
    Campaign untilFailure(context, options, ledger, progress);
    untilFailure.stopsAtFailure = true;
    if (Error error = untilFailure.run(); error || !untilFailure.hasStopped)
      return error;
  }
  dropStaleIssues(context, options, ledger);
  return Campaign(context, options, ledger, progress).run();
}

Expected<ExitCode> forall::runCampaign(CampaignOptions options) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  Progress progress;
  llvm::erase_if(options.known.issues, [&](const KnownIssue &issue) {
    return !issue.affects(options.check.target->version);
  });
  FuzzRun ledger(options, progress);
  if (Error error = ledger.open())
    return error;
  progress.say(strfmt("fuzzing {0} with seed {1} on {2} job{3}",
                      options.check.target->describe(), options.source.seed,
                      options.jobs, options.jobs == 1 ? "" : "s"));
  // Fail now, not after an hour, if the folder cannot be written.
  if (Error error = ledger.save())
    return error;
  catchInterrupts();
  Error error = runCases(*context, options, ledger, progress);
  progress.clear();
  ledger.summary.isFinished = !interrupted;
  if (error || (error = ledger.save()))
    return error;
  return ledger.conclude();
}
