#include "store/Summary.h"

#include "core/Files.h"
#include "triage/Finding.h"

using namespace forall;
namespace json = llvm::json;

namespace forall {
static json::Value toJSON(const KnownHit &hit) {
  return json::Object{{"id", jsonText(hit.id)},
                      {"title", jsonText(hit.title)},
                      {"upstream", jsonText(hit.upstream)},
                      {"hits", hit.hits},
                      {"found_after_seconds", hit.foundAfter},
                      {"reproducer", jsonText(hit.reproducer)}};
}

static bool fromJSON(const json::Value &value, KnownHit &hit, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("id", hit.id) && fields.map("title", hit.title) &&
         fields.map("upstream", hit.upstream) &&
         fields.map("reproducer", hit.reproducer) &&
         fields.map("hits", hit.hits) &&
         fields.map("found_after_seconds", hit.foundAfter);
}
} // namespace forall

std::string Summary::getRunId() const {
  std::string id = campaign + "-" + replaced(shard, "/", "-of-");
  std::ranges::replace_if(id, std::not_fn(llvm::isAlnum), '-');
  return id;
}

void Summary::add(const Summary &other) {
  // What the runs do not share is listed.
  for (auto field :
       {&Summary::seed, &Summary::shard, &Summary::fault, &Summary::target,
        &Summary::targetVersion, &Summary::device})
    if (std::string &own = this->*field; own.empty())
      own = other.*field;
    else if (!(other.*field).empty() &&
             !llvm::is_contained(llvm::split(own, ", "), other.*field))
      own += ", " + other.*field;
  jobs += other.jobs;
  counts.add(other.counts);
  for (const auto &[id, hit] : other.known)
    if (auto [entry, isNew] = known.try_emplace(id, hit); !isNew) {
      entry->second.hits += hit.hits;
      entry->second.foundAfter =
          std::min(entry->second.foundAfter, hit.foundAfter);
    }
  stale.insert(other.stale.begin(), other.stale.end());
  seconds = std::max(seconds, other.seconds);
  triageSeconds += other.triageSeconds;
  unconfirmed += other.unconfirmed;
}

std::optional<std::string> Summary::findTrouble() const {
  if (counts.troubles)
    return strfmt(
        "the harness could not judge {0} cases; see the folder errors",
        counts.troubles);
  if (counts.total.getTransformed() == 0)
    return "nothing was tested: no case was transformed";
  if (!fault.empty() && counts.injected == 0)
    return "nothing was tested: no case had a place for the fault";
  return counts.findDeviceShortfall();
}

void Summary::print(llvm::raw_ostream &os) const {
  const Counts &total = counts.total;
  os << strfmt("{0} cases in {1:f1} s, seed {2}; {3:p1} were really fused or "
               "transformed\n",
               total.cases, seconds, seed, total.getTransformedShare());
  for (auto [verdict, count] : total.verdicts)
    os << strfmt("  {0,-12} {1,9}\n", getName(verdict), count);
  os << "executed: " << counts.describeExecuted(device) << "\n";
  for (const auto &[name, count] : counts.skipped)
    os << "skipped by " << name << " " << count << "\n";
  if (counts.families.size() > 1)
    for (const auto &[name, own] : counts.families)
      os << strfmt(
          "  {0,-15} {1,7} cases, {2,6:p1} transformed, {3,6} failing\n", name,
          own.cases, own.getTransformedShare(), own.count(ExitFailure));
  if (!fault.empty())
    os << "the fault " << fault << " was injected into " << counts.injected
       << " cases\n";
  if (unconfirmed)
    os << unconfirmed
       << " failures did not show again in a fresh process, and do not count\n";
  if (!known.empty())
    os << "known issues, by hits:\n";
  for (const auto &[id, hit] : known)
    os << strfmt("  {0,7}  {1}\n", hit.hits, id);
  for (const auto &[id, reason] : stale)
    os << "stale known issue " << id << ": " << reason << "\n";
}

json::Object Summary::toJSON() const {
  json::Object object = counts.toJSON(), gone;
  for (const auto &[id, reason] : stale)
    gone[id] = jsonText(reason);
  double capacity = seconds * double(jobs);
  for (auto &[key, value] : json::Object{
           {"format", kCampaignFormat},
           {"seed", seed},
           {"shard", shard},
           {"jobs", jobs},
           {"fault", fault},
           {"target", jsonText(target)},
           {"target_version", targetVersion},
           {"device", jsonText(device)},
           {"campaign", campaign},
           {"build", build},
           {"next_case", next},
           {"finished", isFinished},
           {"parts", parts},
           {"findings", json::Array(llvm::make_first_range(findingHits))},
           {"finding_hits", jsonObject(findingHits)},
           {"known", json::Array(llvm::make_second_range(known))},
           {"stale", std::move(gone)},
           {"seconds", seconds},
           {"triage_seconds", triageSeconds},
           {"triage_share", capacity > 0 ? triageSeconds / capacity : 0},
           {"unconfirmed", unconfirmed}})
    object[key] = std::move(value);
  return object;
}

Expected<Summary> Summary::read(const json::Value &stored, StringRef path) {
  if (Error error = checkCampaignFormat(stored, path))
    return error;
  Summary summary;
  std::vector<KnownHit> hits;
  json::Path::Root root(path);
  json::ObjectMapper fields(stored, root);
  if (!fromJSON(stored, summary.counts, root) ||
      !fields.map("seed", summary.seed) ||
      !fields.map("shard", summary.shard) ||
      !fields.map("jobs", summary.jobs) ||
      !fields.map("fault", summary.fault) ||
      !fields.map("target", summary.target) ||
      !fields.map("target_version", summary.targetVersion) ||
      !fields.map("seconds", summary.seconds) || !fields.map("known", hits) ||
      !fields.map("stale", summary.stale) ||
      !fields.map("unconfirmed", summary.unconfirmed) ||
      !fields.mapOptional("device", summary.device) ||
      !fields.mapOptional("campaign", summary.campaign) ||
      !fields.mapOptional("build", summary.build) ||
      !fields.mapOptional("next_case", summary.next) ||
      !fields.mapOptional("finished", summary.isFinished) ||
      !fields.mapOptional("parts", summary.parts) ||
      !fields.mapOptional("finding_hits", summary.findingHits) ||
      !fields.mapOptional("triage_seconds", summary.triageSeconds))
    return root.getError();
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
