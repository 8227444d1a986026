#include "store/FindingStore.h"

#include "core/Files.h"

#include "llvm/Support/FileSystem.h"

using namespace forall;
namespace fs = llvm::sys::fs;

bool FindingStore::explains(const Signature &failure) const {
  return llvm::any_of(findings, [&](const Finding &finding) {
    return finding.matches(failure);
  });
}

bool FindingStore::addHit(const Signature &failure, int64_t count) {
  auto finding = llvm::find_if(
      findings, [&](Finding &item) { return item.matches(failure); });
  if (finding != findings.end())
    finding->hits += count;
  return finding != findings.end();
}

std::string FindingStore::getFolder(const Finding &finding) const {
  return out + "/findings/" + finding.id;
}

std::map<std::string, int64_t> FindingStore::getHits() const {
  std::map<std::string, int64_t> hits;
  for (const Finding &finding : findings)
    hits[finding.id] = finding.hits;
  return hits;
}

void FindingStore::print(llvm::raw_ostream &os, StringRef title) const {
  os << (findings.empty() ? "no " + title + "\n" : title + ", by hits:\n");
  for (const Finding &finding : findings)
    os << strfmt("  {0,7}  {1}/case.mlir{2}\n           {3}\n", finding.hits,
                 getFolder(finding), finding.isFlaky ? " (flaky)" : "",
                 finding.cause);
}

/// A finding's folder comes and goes by a rename, so it is never there in part.
Error FindingStore::save(const Finding &finding) const {
  std::string folder = getFolder(finding),
              draft = getDraftName(out + "/" + finding.id);
  if (fs::exists(folder))
    return finding.save(folder);
  Error error = finding.save(draft);
  std::error_code code = fs::create_directories(out + "/findings");
  if (!error && (code || (code = fs::rename(draft, folder))))
    error = makeError("cannot write " + folder + ": " + code.message());
  (void)fs::remove_directories(draft);
  return error;
}

void FindingStore::erase(const Finding &finding) const {
  std::string draft = getDraftName(out + "/" + finding.id);
  if (!fs::rename(getFolder(finding), draft))
    (void)fs::remove_directories(draft);
}

Error FindingStore::add(Finding finding,
                        function_ref<void(const Twine &)> say) {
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
  if (Error error = save(*same))
    return error;
  llvm::erase_if(findings, [&](const Finding &other) {
    if (!llvm::is_contained(covered, other.id))
      return false;
    erase(other);
    return true;
  });
  return Error::success();
}

Error FindingStore::update() const {
  for (const Finding &finding : findings)
    if (Error error = finding.update(getFolder(finding)))
      return error;
  return Error::success();
}
