// The summary says which cases are counted. A run that is killed goes on from
// there, and meets again the cases of any finding that was saved since.

#include "campaign/FuzzRun.h"

#include "core/Console.h"
#include "report/RunText.h"
#include "triage/StockTools.h"

#include "llvm/Support/FileSystem.h"

using namespace forall;
namespace fs = llvm::sys::fs;

Error FuzzRun::resume(Summary stored) {
  std::vector<Finding> saved;
  if (Error error = loadFindings(options.out, stored).moveInto(saved))
    return error;
  stored.requiredExecutors = summary.requiredExecutors;
  if (!summary.sampledExecutor.empty()) {
    stored.sampledExecutor = summary.sampledExecutor;
    stored.device = summary.device;
  }
  stored.jobs = summary.jobs;
  stored.stale.clear();
  stored.isFinished = stored.isWithdrawn = false;
  summary = std::move(stored);
  earlierSeconds = summary.seconds;
  for (Finding &finding : saved)
    finding.hits = summary.findingHits[finding.id];
  findings.groups.findings = std::move(saved);
  progress.say(
      uint64_t(summary.nextCase) >= options.cases
          ? "this run is complete already, and its compiler unchanged"
          : strfmt("resuming after {0} cases", summary.counts.total.cases));
  return Error::success();
}

Error FuzzRun::open() {
  if (Error error = claimFolder(options.out))
    return error;
  std::string path = options.out + "/summary.json";
  if (hasLostSummary(options.out))
    return makeError(path + " is missing, but the folder has findings");
  if (fs::exists(path)) {
    Summary stored;
    if (Error error = Summary::load(path).moveInto(stored))
      return error;
    uint64_t ownSeed = options.source.seed;
    if (options.isSeedFree && uint64_t(stored.nextCase) < options.cases)
      llvm::to_integer(stored.seed, options.source.seed, 10);
    summary = options.describe();
    if (summary.isSameRun(stored))
      return resume(std::move(stored));
    options.source.seed = ownSeed;
    progress.say(options.out + " holds another run, or one of another build; "
                               "starting anew beside its findings");
    if (Error error = putAside(options.out, stored))
      return error;
  }
  summary = options.describe();
  Expected<std::optional<Summary>> aside = summary.loadAside(options.out);
  if (!aside)
    return aside.takeError();
  return *aside ? resume(std::move(**aside)) : Error::success();
}

Error FuzzRun::startGuide(mlir::MLIRContext &context) {
  if (Error error = guide.emplace(options).start(context))
    return error;
  start = Clock::now();
  progress.say(strfmt("watching {0}; the corpus has {1} cases",
                      guide->getRecord().library, guide->getCorpusSize()));
  return Error::success();
}

void FuzzRun::dropAcceptedFindings() {
  llvm::erase_if(findings.groups.findings, [&](const Finding &finding) {
    return options.known.find(finding.getFailure());
  });
}

bool FuzzRun::explains(const Signature &failure) const {
  return findKnown(failure) || findings.groups.explains(failure);
}

const KnownIssue *FuzzRun::findKnown(const Signature &failure) const {
  for (const auto &[outer, issue] : knownInPipelines)
    if (outer.matches(failure))
      return issue;
  return options.known.find(failure);
}

bool FuzzRun::needsEvidence(const CaseRecord &record) const {
  const KnownIssue *issue = record.lacksEvidence
                                ? options.known.find(record.failures.back())
                                : nullptr;
  if (!issue)
    return false;
  auto hit = summary.known.find(issue->id);
  uint64_t number =
      1 + (hit == summary.known.end() ? 0 : hit->second.withoutEvidence);
  // The first, the 8th, the 64th and so on.
  return llvm::isPowerOf2_64(number) && llvm::Log2_64(number) % 3 == 0;
}

bool FuzzRun::addHit(const Signature &failure) {
  const KnownIssue *issue = findKnown(failure);
  if (!issue)
    return findings.groups.addHit(failure);
  if (KnownHit &hit = summary.known[issue->id]; hit.hits++ == 0)
    hit = {issue->id,
           issue->title,
           issue->upstream,
           llvm::expectedToOptional(
               options.known.loadReproducer(*issue, *options.check.target))
               .value_or(Case())
               .text,
           1,
           earlierSeconds + getSeconds()};
  return true;
}

Error FuzzRun::addFinding(const CaseRecord &record, Finding finding) {
  // A miscompile has no symptom, so another pass could cause one just like it.
  if (const KnownIssue *issue = options.known.find(finding.getFailure());
      issue && !finding.pipelineCommand.empty() && finding.outcome.is<Broke>())
    knownInPipelines.emplace_back(finding.signatures.back(), issue);
  if (addHit(finding.getFailure()))
    return Error::success();
  finding.hits = 1;
  finding.run = summary.getRunId();
  finding.build = summary.build;
  finding.family = record.family;
  finding.caseIndex = record.index;
  finding.foundAfterSeconds = earlierSeconds + getSeconds();
  if (!explains(record.failures.back()))
    finding.firstFailure = record.failures.back();
  return findings.add(std::move(finding),
                      [&](const Twine &news) { progress.say(news); });
}

/// A generated case is valid and supported, so any other verdict is our fault.
Error FuzzRun::addTrouble(const CaseRecord &record) {
  constexpr int64_t kMostKept = 10;
  if (summary.counts.troubles > kMostKept)
    return Error::success();
  Expected<std::string> path = addFile(
      strfmt("{0}/errors/{1}.mlir", options.out, record.index),
      record.input ? writeWithRunLine(*record.input, options.check) : "");
  if (path)
    progress.say(*path + ": " + getName(record.verdict) + ": " +
                 record.message);
  return path.takeError();
}

Error FuzzRun::add(const CaseRecord &record, std::optional<Finding> finding) {
  summary.counts.add(record);
  summary.nextCase = record.index + int64_t(options.numShards);
  for (const Signature &failure :
       ArrayRef(record.failures).drop_back(finding.has_value()))
    addHit(failure);
  if (guide)
    if (Error error = guide->add(record))
      return error;
  bool isNews = finding.has_value();
  if (isNews)
    if (Error error = addFinding(record, std::move(*finding)))
      return error;
  if (record.lacksEvidence && !record.failures.empty())
    if (const KnownIssue *issue = options.known.find(record.failures.back());
        issue && summary.known.contains(issue->id))
      ++summary.known[issue->id].withoutEvidence;
  if (!record.message.empty())
    if (Error error = addTrouble(record))
      return error;
  constexpr double kSaveSeconds = 2;
  return isNews || secondsSince(lastSaved) >= kSaveSeconds ? save()
                                                           : Error::success();
}

void FuzzRun::addStale(const KnownIssue &issue, StringRef reason) {
  summary.stale[issue.id] = reason;
  progress.say("warning: the known issue " + issue.id + " is stale: " + reason);
}

Error FuzzRun::save() {
  lastSaved = Clock::now();
  summary.seconds = earlierSeconds + getSeconds();
  // The timeline gets ever fewer points.
  if (guide && (summary.isFinished || getSeconds() >= coverageSavedAt * 1.2)) {
    coverageSavedAt = getSeconds();
    if (Error error = guide->save(summary.seconds))
      return error;
  }
  summary.tally = summary.tallySearch(getExitCode(findings.get()));
  if (Error error = findings.save(summary))
    return error;
  return writeJsonFile(options.out + "/summary.json", summary.toJSON());
}

std::string FuzzRun::describeProgress() const {
  const Counts &total = summary.counts.total;
  double seconds = earlierSeconds + getSeconds();
  return strfmt("{0:f0} s: {1} cases, {2:f0}/s, {3:p0} transformed, {4} "
                "failing, {5} new findings",
                seconds, total.cases, double(total.cases) / seconds,
                total.getTransformedShare(), total.count(ExitFailure),
                findings.get().size()) +
         (guide ? strfmt(", {0} blocks", Coverage::countReached()) : "");
}

ExitCode FuzzRun::conclude() const {
  if (options.json)
    consoleOut() << toJsonLine(summary.toJSON()) << "\n";
  else
    printRun(consoleOut(), summary, findings.get(), options.out);
  if (guide && !options.json)
    printCoverage(consoleOut(), guide->getRecord());
  int64_t numUnsure = 0;
  for (const auto &[id, hit] : summary.known)
    numUnsure += hit.withoutEvidence;
  if (numUnsure)
    progress.say(strfmt("warning: {0} miscompiles have the signature of a "
                        "known issue, and only a sample "
                        "was reduced to check that; to check all, name a build "
                        "without your change with --reference",
                        numUnsure));
  for (const std::string &trouble : summary.tally.notJudged)
    progress.say("error: " + trouble);
  return summary.tally.code;
}
