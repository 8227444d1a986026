#include "store/Summary.h"

#include "store/StoredFiles.h"

#include "llvm/Support/FileSystem.h"

using namespace forall;
namespace json = llvm::json;

std::string Summary::getRunId() const {
  std::string id = campaign + "-" + replaced(shard, "/", "-of-");
  std::ranges::replace_if(id, std::not_fn(llvm::isAlnum), '-');
  return id;
}

void Summary::add(const Summary &other) {
  // What the runs do not share is listed.
  for (auto field :
       {&Summary::seed, &Summary::shard, &Summary::fault, &Summary::target,
        &Summary::targetVersion, &Summary::device, &Summary::sampledExecutor})
    if (std::string &own = this->*field; own.empty())
      own = other.*field;
    else if (!(other.*field).empty() &&
             !llvm::is_contained(llvm::split(own, ", "), other.*field))
      own += ", " + other.*field;
  jobs += other.jobs;
  for (const std::string &name : other.requiredExecutors)
    if (!llvm::is_contained(requiredExecutors, name))
      requiredExecutors.push_back(name);
  counts.add(other.counts);
  for (const auto &[id, hit] : other.known)
    if (auto [entry, isNew] = known.try_emplace(id, hit); !isNew) {
      entry->second.hits += hit.hits;
      entry->second.withoutEvidence += hit.withoutEvidence;
      entry->second.foundAfterSeconds =
          std::min(entry->second.foundAfterSeconds, hit.foundAfterSeconds);
    }
  stale.insert(other.stale.begin(), other.stale.end());
  seconds = std::max(seconds, other.seconds);
  triageSeconds += other.triageSeconds;
  unconfirmed += other.unconfirmed;
}

Tally Summary::tallySearch(ExitCode ofFindings) const {
  Tally search{ofFindings};
  if (!isFinished)
    search.addTrouble(kCutShort);
  if (ofFindings == ExitTrouble)
    search.addTrouble("the compiler gives suspect output, which cannot be read "
                      "here; see the findings");
  if (counts.troubles)
    search.addTrouble(
        strfmt("the harness could not judge {0} cases; see the folder errors",
               counts.troubles));
  else if (counts.total.getTransformed() == 0)
    search.addTrouble(counts.discarded.contains("only-compiled")
                          ? "no values were compared: the programs could only "
                            "be compiled, not run"
                          : "nothing was tested: no case was transformed");
  else if (!counts.passes.empty() && ofFindings == ExitOk &&

           llvm::none_of(llvm::make_second_range(counts.passes),
                         std::mem_fn(&PassCounts::changed)))
    search.addTrouble(
        "nothing was tested: only canonicalize and cse have changed any case");
  else if (!fault.empty() && counts.injected == 0)
    search.addTrouble("nothing was tested: no case had a place for the fault");
  else if (std::optional<std::string> idle = findIdleExecutor())
    search.addTrouble(*idle);
  return search;
}

std::optional<std::string> Summary::findIdleExecutor() const {
  if (std::optional<std::string> shortfall =
          counts.findDeviceShortfall(sampledExecutor))
    return shortfall;
  for (const std::string &name : requiredExecutors)
    if (!counts.executed.contains(name))
      return "nothing was tested under " + name + ": no case ran there";
  return std::nullopt;
}

json::Object Summary::toJSON() const {
  json::Object object = std::move(*forall::toJSON(counts.total).getAsObject());
  addFields(object, counts);
  addFields(object, *this);
  tally.addTo(object);
  double capacity = seconds * double(jobs);
  object["format"] = kCampaignFormat;
  object["findings"] = json::Array(llvm::make_first_range(findingHits));
  object["known"] = json::Array(llvm::make_second_range(known));
  object["triage_share"] = capacity > 0 ? triageSeconds / capacity : 0;
  return object;
}

Expected<Summary> Summary::read(const json::Value &stored, StringRef path) {
  if (Error error = checkCampaignFormat(stored, path))
    return error;
  Summary summary;
  std::vector<KnownHit> hits;
  std::vector<std::string> ids;
  json::Path::Root root(path);
  json::ObjectMapper fields(stored, root);
  std::optional<int64_t> code;
  if (!fromJSON(stored, summary.counts.total, root) ||
      !readFields(stored, summary.counts, root) ||
      !readFields(stored, summary, root) || !fields.map("known", hits) ||
      !fields.map("findings", ids) || !fields.map("exit_code", code) ||
      !fields.mapOptional("not_judged", summary.tally.notJudged))
    return root.getError();
  summary.tally.code = code == ExitOk        ? ExitOk
                       : code == ExitFailure ? ExitFailure
                                             : ExitTrouble;
  if (!code)
    summary.tally = summary.tallySearch(ids.empty() ? ExitOk : ExitFailure);
  if (!llvm::equal(ids, llvm::make_first_range(summary.findingHits)))
    return makeError(path + " is damaged: findings and finding_hits disagree");
  // These become paths, at which a resumed run writes.
  for (const auto &[id, folder] : summary.findingFolders)
    if (StringRef number = folder;
        !number.consume_front("findings/" + id + "/again-") ||
        !llvm::all_of(number, llvm::isDigit))
      return makeError(path + " is damaged: a finding cannot be in " + folder);
  for (KnownHit &hit : hits)
    summary.known[hit.id] = hit;
  return summary;
}

Expected<Summary> Summary::load(const Twine &path) {
  Expected<json::Value> stored = readJsonFile(path);
  if (!stored)
    return stored.takeError();
  return read(*stored, path.str());
}

static std::string getAsidePath(StringRef out, const Summary &summary) {
  return strfmt("{0}/earlier/{1}-{2}.json", out, summary.getRunId(),
                digest(summary.build));
}

Error forall::putAside(StringRef out, const Summary &stored) {
  Expected<std::string> text =
      readFile(out + (stored.isWithdrawn &&
                              llvm::sys::fs::exists(out + kWithdrawnSummary)
                          ? StringRef(kWithdrawnSummary)
                          : "/summary.json"));
  if (!text)
    return text.takeError();
  // Only a fuzzing run has later states, which replace its earlier ones.
  std::string path = getAsidePath(out, stored);
  return stored.campaign.empty() ? addFile(path, *text).takeError()
                                 : writeFile(path, *text);
}

Expected<std::optional<Summary>> Summary::loadAside(StringRef out) const {
  // Format 1 also has names without the build.
  for (const std::string &path :
       {getAsidePath(out, *this),
        strfmt("{0}/earlier/{1}.json", out, getRunId())}) {
    if (!llvm::sys::fs::exists(path))
      continue;
    Expected<Summary> aside = load(path);
    if (!aside || isSameRun(*aside))
      return aside;
  }
  return std::nullopt;
}
