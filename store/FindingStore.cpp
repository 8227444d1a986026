#include "store/FindingStore.h"

#include "llvm/Support/FileSystem.h"

using namespace forall;
namespace fs = llvm::sys::fs;

static std::string getUsualFolder(StringRef id) {
  return "findings/" + id.str();
}

Error FindingStore::add(Finding finding,
                        function_ref<void(const Twine &)> say) {
  FindingGroups::Addition addition = groups.add(std::move(finding));
  if (!addition.changed)
    return Error::success();
  Finding &changed = *addition.changed;
  if (addition.isNew) {
    say("new finding " + changed.id + ": " + changed.cause);
    Expected<std::string> folder =
        storeFinding(changed, out + "/" + getUsualFolder(changed.id), out);
    if (!folder)
      return folder.takeError();
    changed.folder = folder->substr(out.size() + 1);
  } else if (Error error = updateFinding(changed, out + "/" + changed.folder)) {
    return error;
  }
  for (const Finding &other : addition.covered) {
    say("finding " + other.id + " is a case of " + changed.id);
    if (Error error = updateFinding(other, out + "/" + other.folder))
      return error;
  }
  return Error::success();
}

Error FindingStore::save(Summary &summary) const {
  summary.findingHits.clear();
  summary.findingFolders.clear();
  for (const Finding &finding : groups.findings) {
    summary.findingHits[finding.id] = finding.hits;
    if (finding.folder != getUsualFolder(finding.id))
      summary.findingFolders[finding.id] = finding.folder;
    if (Error error = writeJsonFile(
            out + "/" + finding.folder + "/finding.json", toJSON(finding)))
      return error;
  }
  return Error::success();
}

/// Each folder below `out` that should hold a finding.
static std::vector<std::string> listFindingFolders(StringRef out) {
  std::vector<std::string> folders;
  for (const std::string &id : listFolder(out + "/findings")) {
    std::string folder = getUsualFolder(id);
    if (!llvm::all_of(id, llvm::isAlnum) ||
        !fs::is_directory(out + "/" + folder))
      continue;
    folders.push_back(folder);
    for (const std::string &name : listFolder(out + "/" + folder))
      if (name.starts_with("again-"))
        folders.push_back(folder + "/" + name);
  }
  return folders;
}

bool forall::hasLostSummary(StringRef out) {
  return !fs::exists(out + "/summary.json") && !listFindingFolders(out).empty();
}

/// The findings that `summary` lists, and the others for which `isWanted`.
static Expected<std::vector<Finding>>
loadListedAnd(StringRef out, const Summary &summary,
              function_ref<bool(const Finding &)> isWanted) {
  std::map<std::string, Finding> byId;
  auto load = [&](const std::string &folder, Finding &finding) {
    Error error = loadFinding((out + "/" + folder).str()).moveInto(finding);
    finding.folder = folder;
    return error;
  };
  for (const auto &[id, hits] : summary.findingHits) {
    auto other = summary.findingFolders.find(id);
    Finding &finding = byId[id];
    if (Error error =
            load(other == summary.findingFolders.end() ? getUsualFolder(id)
                                                       : other->second,
                 finding))
      return error;
    if (finding.id != id)
      return makeError(out + "/" + finding.folder +
                       "/finding.json is not that of the finding " + id);
    finding.hits = hits;
  }
  for (const std::string &folder : listFindingFolders(out)) {
    Finding finding;
    if (Error error = load(folder, finding))
      return error;
    if (finding.mergedInto.empty() && isWanted(finding))
      byId.emplace(finding.id, finding);
  }
  std::vector<Finding> findings;
  for (Finding &finding : llvm::make_second_range(byId)) {
    // What the summary lists counts, even if its run was killed just as it
    // merged that into another.
    finding.mergedInto.clear();
    findings.push_back(std::move(finding));
  }
  std::ranges::sort(findings, {}, [](const Finding &finding) {
    return std::tie(finding.caseIndex, finding.id);
  });
  return findings;
}

static bool isOfRun(const Finding &finding, const Summary &summary) {
  // In format 1, a finding need not have a build.
  return finding.run == summary.getRunId() &&
         (finding.build.empty() || finding.build == summary.build);
}

Expected<std::vector<Finding>> forall::loadFindings(StringRef out,
                                                    const Summary &summary) {
  return loadListedAnd(out, summary, [&](const Finding &finding) {
    return isOfRun(finding, summary);
  });
}

Expected<std::vector<Finding>>
forall::loadFindingsOfAllRuns(StringRef out, const Summary &summary) {
  // A merge lists all that its parts have.
  return loadListedAnd(out, summary,
                       [&](const Finding &) { return summary.parts.empty(); });
}
