#include "campaign/Ledger.h"

#include "core/Files.h"

#include "llvm/Support/FileSystem.h"

using namespace forall;
namespace json = llvm::json;

bool Ledger::explains(const Signature &failure) const {
  return options.known.find(failure) ||
         llvm::any_of(findings, [&](const Finding &finding) {
           return finding.matches(failure);
         });
}

std::string Ledger::getFolder(const Finding &finding) const {
  return options.out + "/findings/" + finding.id;
}

bool Ledger::addHit(const Signature &failure) {
  if (const KnownIssue *issue = options.known.find(failure)) {
    if (KnownHits &hits = knownHits[issue->id]; hits.count++ == 0)
      hits.firstAfter = getSeconds();
    return true;
  }
  auto finding = llvm::find_if(
      findings, [&](Finding &item) { return item.matches(failure); });
  if (finding != findings.end())
    ++finding->hits;
  return finding != findings.end();
}

Error Ledger::addFinding(const CaseRecord &record, Finding finding) {
  Signature pattern = finding.signatures.front();
  // A pattern lists several verdicts, and a failure has one.
  Signature reduced = pattern;
  if (llvm::is_contained(pattern.verdicts, finding.outcome.verdict))
    reduced.verdicts = {finding.outcome.verdict};
  if (addHit(reduced))
    return Error::success();
  auto same = llvm::find_if(
      findings, [&](Finding &other) { return other.id == finding.id; });
  if (same == findings.end()) {
    finding.family = record.family;
    finding.caseIndex = record.index;
    finding.foundAfter = getSeconds();
    progress.say("new finding " + finding.id + ": " + finding.cause);
    same = findings.insert(same, std::move(finding));
  } else {
    // Another symptom of one cause. Its case is kept, in case it is not.
    same->signatures.push_back(pattern);
    same->files[strfmt("variant-{0}.mlir", same->signatures.size())] =
        finding.files["case.mlir"];
  }
  ++same->hits;

  // An earlier finding that this one covers had traits that it did not need.
  // Had this one come first, those failures would have been its hits.
  for (Finding &other : findings)
    if (&other != &*same &&
        llvm::all_of(other.signatures, [&](const Signature &signature) {
          return same->matches(signature);
        })) {
      same->hits += other.hits;
      same->foundAfter = std::min(same->foundAfter, other.foundAfter);
      same->files["merged-" + other.id + ".mlir"] = other.files["case.mlir"];
      progress.say("finding " + other.id + " is a case of " + same->id);
      other.hits = 0;
    }
  if (Error error = same->save(getFolder(*same)))
    return error;
  llvm::erase_if(findings, [&](const Finding &other) {
    return other.hits == 0 &&
           !llvm::sys::fs::remove_directories(getFolder(other));
  });
  return Error::success();
}

/// A generated case is valid and supported, so any other verdict is our fault.
Error Ledger::addTrouble(const CaseRecord &record) {
  constexpr int64_t kMostKept = 10;
  if (tally.troubles > kMostKept)
    return Error::success();
  std::string path = strfmt("{0}/errors/{1}.mlir", options.out, record.index);
  progress.say(path + ": " + getName(record.verdict) + ": " + record.message);
  return writeFile(path, generate(options.families, options.seed, record.index,
                                  options.fault)
                             .text);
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
  json::Array known, found;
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
  for (const Finding &finding : findings)
    found.push_back(finding.id);
  json::Object gone;
  for (const auto &[id, reason] : stale)
    gone[id] = jsonText(reason);
  summary["format"] = kCampaignFormat;
  // As text: not every reader of JSON keeps 64 bits.
  summary["seed"] = std::to_string(options.seed);
  summary["shard"] = strfmt("{0}/{1}", options.shard, options.numShards);
  summary["jobs"] = options.jobs;
  summary["fault"] = options.fault;
  summary["target"] = kLinkedTarget;
  summary["target_version"] = getLinkedVersion();
  if (tally.executed.contains("cuda"))
    summary["device"] = jsonText(options.check.gpu);
  summary["seconds"] = getSeconds();
  summary["triage_share"] = triageSeconds / (getSeconds() * options.jobs);
  summary["unconfirmed"] = unconfirmed;
  summary["findings"] = std::move(found);
  summary["known"] = std::move(known);
  summary["stale"] = std::move(gone);
  return summary;
}

Error Ledger::save() {
  lastSaved = Clock::now();
  for (const Finding &finding : findings)
    if (Error error = finding.update(getFolder(finding)))
      return error;
  return writeJsonFile(options.out + "/summary.json", summarize());
}

std::string Ledger::describeProgress() const {
  const Counts &total = tally.total;
  return strfmt("{0:f0} s: {1} cases, {2:f0}/s, {3:p0} transformed, {4} "
                "failing, {5} new findings",
                getSeconds(), total.cases, double(total.cases) / getSeconds(),
                total.getTransformedShare(), total.count(ExitFailure),
                findings.size());
}

void Ledger::printSummary(llvm::raw_ostream &os) const {
  const Counts &total = tally.total;
  os << strfmt("{0} cases in {1:f1} s, seed {2}; {3:p1} were really fused or "
               "transformed\n",
               total.cases, getSeconds(), options.seed,
               total.getTransformedShare());
  for (auto [verdict, count] : total.verdicts)
    os << strfmt("  {0,-12} {1,9}\n", getName(verdict), count);
  SmallVector<std::string> ran;
  for (const auto &[name, count] : tally.executed)
    ran.push_back(strfmt("{0} {1}", name, count));
  os << "executed: " << (ran.empty() ? "nothing" : joined(ran))
     << (tally.executed.contains("cuda") ? "; on " + options.check.gpu
                                         : "; no GPU was used")
     << "\n";
  for (const auto &[name, count] : tally.skipped)
    os << "skipped by " << name << " " << count << "\n";
  if (tally.families.size() > 1)
    for (const auto &[name, counts] : tally.families)
      os << strfmt(
          "  {0,-14} {1,7} cases, {2,6:p1} transformed, {3,6} failing\n", name,
          counts.cases, counts.getTransformedShare(),
          counts.count(ExitFailure));
  if (!options.fault.empty())
    os << "the fault " << options.fault << " was injected into "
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
  os << (findings.empty() ? "no new findings\n" : "new findings, by hits:\n");
  for (const Finding &finding : findings)
    os << strfmt("  {0,7}  {1}/case.mlir{2}\n           {3}\n", finding.hits,
                 getFolder(finding), finding.isFlaky ? " (flaky)" : "",
                 finding.cause);
}

std::optional<std::string> Ledger::findTrouble() const {
  if (int64_t count = tally.troubles)
    return strfmt("the harness could not judge {0} cases; see {1}/errors",
                  count, options.out);
  if (tally.total.getTransformed() == 0)
    return "nothing was tested: no case was transformed";
  if (const Executors &executors = options.check.executors; !executors.isAuto)
    for (StringRef name : executors.getLowered())
      if (!tally.executed.contains(name.str()))
        return "nothing was tested under " + name.str() + ": no case ran there";
  if (!options.fault.empty() && tally.injected == 0)
    return "nothing was tested: no case had a place for the fault";
  return std::nullopt;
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
  return !findings.empty() ? ExitFailure : trouble ? ExitTrouble : ExitOk;
}
