#include "campaign/triage/FindingSet.h"

#include "llvm/Support/FileSystem.h"

using namespace forall;

bool FindingSet::explains(const Signature &failure) const {
  return llvm::any_of(findings, [&](const Finding &finding) {
    return finding.matches(failure);
  });
}

bool FindingSet::addHit(const Signature &failure, int64_t count) {
  auto finding = llvm::find_if(
      findings, [&](Finding &item) { return item.matches(failure); });
  if (finding != findings.end())
    finding->hits += count;
  return finding != findings.end();
}

std::string FindingSet::getFolder(const Finding &finding) const {
  return out + "/findings/" + finding.id;
}

llvm::json::Array FindingSet::getIds() const {
  return llvm::json::Array(
      llvm::map_range(findings, std::mem_fn(&Finding::id)));
}

Error FindingSet::add(Finding finding, function_ref<void(const Twine &)> say) {
  if (finding.signatures.size() == 1 &&
      addHit(finding.getFailure(), finding.hits))
    return Error::success();
  auto same = llvm::find_if(
      findings, [&](Finding &other) { return other.id == finding.id; });
  if (same == findings.end()) {
    say("new finding " + finding.id + ": " + finding.cause);
    same = findings.insert(same, std::move(finding));
  } else {
    // Another symptom of one cause. Its case is kept, in case it is not.
    same->hits += finding.hits;
    for (auto [i, pattern] : llvm::enumerate(finding.signatures)) {
      if (llvm::is_contained(same->signatures, pattern))
        continue;
      same->signatures.push_back(pattern);
      same->files[strfmt("variant-{0}.mlir", same->signatures.size())] =
          finding.files[i ? strfmt("variant-{0}.mlir", i + 1) : "case.mlir"];
    }
  }

  // An earlier finding that this one covers had traits that it did not need.
  // Had this one come first, those failures would have been its hits.
  std::vector<std::string> covered;
  for (Finding &other : findings)
    if (&other != &*same &&
        llvm::all_of(other.signatures, [&](const Signature &signature) {
          return same->matches(signature);
        })) {
      same->hits += other.hits;
      same->foundAfter = std::min(same->foundAfter, other.foundAfter);
      same->files["merged-" + other.id + ".mlir"] = other.files["case.mlir"];
      say("finding " + other.id + " is a case of " + same->id);
      covered.push_back(other.id);
    }
  if (Error error = same->save(getFolder(*same)))
    return error;
  llvm::erase_if(findings, [&](const Finding &other) {
    if (!llvm::is_contained(covered, other.id))
      return false;
    // Without this file the folder is no finding, however much of it is left.
    (void)llvm::sys::fs::remove(getFolder(other) + "/finding.json");
    (void)llvm::sys::fs::remove_directories(getFolder(other));
    return true;
  });
  return Error::success();
}

Error FindingSet::update() const {
  for (const Finding &finding : findings)
    if (Error error = finding.update(getFolder(finding)))
      return error;
  return Error::success();
}
