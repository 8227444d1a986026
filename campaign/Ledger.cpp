#include "campaign/Ledger.h"

#include "core/Files.h"

using namespace forall;
namespace json = llvm::json;

bool Ledger::explains(const Signature &failure) const {
  return options.known.find(failure) || findings.explains(failure);
}

bool Ledger::addHit(const Signature &failure) {
  if (const KnownIssue *issue = options.known.find(failure)) {
    if (KnownHits &hits = knownHits[issue->id]; hits.count++ == 0)
      hits.firstAfter = getSeconds();
    return true;
  }
  return findings.addHit(failure);
}

Error Ledger::addFinding(const CaseRecord &record, Finding finding) {
  if (addHit(finding.getFailure()))
    return Error::success();
  finding.hits = 1;
  finding.family = record.family;
  finding.caseIndex = record.index;
  finding.foundAfter = getSeconds();
  return findings.add(std::move(finding),
                      [&](const Twine &news) { progress.say(news); });
}

/// A generated case is valid and supported, so any other verdict is our fault.
Error Ledger::addTrouble(const CaseRecord &record) {
  constexpr int64_t kMostKept = 10;
  if (tally.troubles > kMostKept)
    return Error::success();
  std::string path = strfmt("{0}/errors/{1}.mlir", options.out, record.index);
  progress.say(path + ": " + getName(record.verdict) + ": " + record.message);
  return writeFile(path, options.source.generate(record.index).text);
}

Error Ledger::add(const CaseRecord &record, std::optional<Finding> finding) {
  tally.add(record);
  for (const Signature &failure :
       ArrayRef(record.failures).drop_back(finding.has_value()))
    addHit(failure);
  if (finding)
    if (Error error = addFinding(record, std::move(*finding)))
      return error;
  if (!record.message.empty())
    if (Error error = addTrouble(record))
      return error;
  constexpr double kSaveSeconds = 10;
  return secondsSince(lastSaved) < kSaveSeconds ? Error::success() : save();
}

void Ledger::addStale(const KnownIssue &issue, StringRef reason) {
  stale[issue.id] = reason;
  progress.say("warning: the known issue " + issue.id + " is stale: " + reason);
}

json::Value Ledger::summarize() const {
  json::Object summary = tally.toJSON();
  json::Array known;
  for (const KnownIssue &issue : options.known.issues) {
    auto hits = knownHits.find(issue.id);
    if (hits == knownHits.end())
      continue;
    known.push_back(json::Object{
        {"id", jsonText(issue.id)},
        {"title", jsonText(issue.title)},
        {"upstream", jsonText(issue.upstream)},
        {"hits", hits->second.count},
        {"found_after_seconds", hits->second.firstAfter},
        {"reproducer",
         jsonText(llvm::expectedToOptional(options.known.loadReproducer(issue))
                      .value_or(Case())
                      .text)}});
  }
  json::Object gone;
  for (const auto &[id, reason] : stale)
    gone[id] = jsonText(reason);
  options.describe(summary);
  summary["seconds"] = getSeconds();
  summary["triage_share"] = triageSeconds / (getSeconds() * options.jobs);
  summary["unconfirmed"] = unconfirmed;
  summary["findings"] = findings.getIds();
  summary["known"] = std::move(known);
  summary["stale"] = std::move(gone);
  return summary;
}

Error Ledger::save() {
  lastSaved = Clock::now();
  if (Error error = findings.update())
    return error;
  return writeJsonFile(options.out + "/summary.json", summarize());
}

std::string Ledger::describeProgress() const {
  const Counts &total = tally.total;
  return strfmt("{0:f0} s: {1} cases, {2:f0}/s, {3:p0} transformed, {4} "
                "failing, {5} new findings",
                getSeconds(), total.cases, double(total.cases) / getSeconds(),
                total.getTransformedShare(), total.count(ExitFailure),
                findings.get().size());
}

void Ledger::printSummary(llvm::raw_ostream &os) const {
  const Counts &total = tally.total;
  os << strfmt("{0} cases in {1:f1} s, seed {2}; {3:p1} were really fused or "
               "transformed\n",
               total.cases, getSeconds(), options.source.seed,
               total.getTransformedShare());
  for (auto [verdict, count] : total.verdicts)
    os << strfmt("  {0,-12} {1,9}\n", getName(verdict), count);
  os << "executed: " << tally.describeExecuted(options.check.gpu) << "\n";
  for (const auto &[name, count] : tally.skipped)
    os << "skipped by " << name << " " << count << "\n";
  if (tally.families.size() > 1)
    for (const auto &[name, counts] : tally.families)
      os << strfmt(
          "  {0,-14} {1,7} cases, {2,6:p1} transformed, {3,6} failing\n", name,
          counts.cases, counts.getTransformedShare(),
          counts.count(ExitFailure));
  if (!options.source.fault.empty())
    os << "the fault " << options.source.fault << " was injected into "
       << tally.injected << " cases\n";
  if (unconfirmed)
    os << unconfirmed
       << " failures did not show again in a fresh process, and do not count\n";
  if (!knownHits.empty())
    os << "known issues, by hits:\n";
  for (const auto &[id, hits] : knownHits)
    os << strfmt("  {0,7}  {1}\n", hits.count, id);
  for (const auto &[id, reason] : stale)
    os << "stale known issue " << id << ": " << reason << "\n";
  os << (findings.get().empty() ? "no new findings\n"
                                : "new findings, by hits:\n");
  for (const Finding &finding : findings.get())
    os << strfmt("  {0,7}  {1}/case.mlir{2}\n           {3}\n", finding.hits,
                 findings.getFolder(finding), finding.isFlaky ? " (flaky)" : "",
                 finding.cause);
}

std::optional<std::string> Ledger::findTrouble() const {
  if (int64_t count = tally.troubles)
    return strfmt("the harness could not judge {0} cases; see {1}/errors",
                  count, options.out);
  if (tally.total.getTransformed() == 0)
    return "nothing was tested: no case was transformed";
  if (!options.source.fault.empty() && tally.injected == 0)
    return "nothing was tested: no case had a place for the fault";
  return tally.findIdleExecutor(options.check.executors);
}

ExitCode Ledger::conclude() const {
  if (options.json)
    llvm::outs() << summarize() << "\n";
  else
    printSummary(llvm::outs());
  llvm::outs().flush();
  std::optional<std::string> trouble = findTrouble();
  if (trouble)
    progress.say("error: " + *trouble);
  return !findings.get().empty() ? ExitFailure : trouble ? ExitTrouble : ExitOk;
}
