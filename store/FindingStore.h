// The findings of one output folder, one for each cause.

#ifndef FORALL_STORE_FINDINGSTORE_H
#define FORALL_STORE_FINDINGSTORE_H

#include "triage/Finding.h"

namespace forall {

class FindingStore {
public:
  explicit FindingStore(std::string out) : out(std::move(out)) {}

  bool explains(const Signature &failure) const;
  /// Counts `failure` for the finding that it matches. False if there is none.
  bool addHit(const Signature &failure, int64_t count = 1);

  /// Adds `finding` and its hits, as a new cause or to one that it shares.
  /// What is new is on disk when this returns, and `say` is told of it.
  Error add(Finding finding, function_ref<void(const Twine &)> say);
  /// Adds a finding that is on disk already.
  void adopt(Finding finding) { findings.push_back(std::move(finding)); }
  /// Removes the folder of `finding`.
  void erase(const Finding &finding) const;
  /// Writes the hits of each finding.
  Error update() const;

  std::string getFolder(const Finding &finding) const;
  ArrayRef<Finding> get() const { return findings; }
  std::map<std::string, int64_t> getHits() const;
  void print(llvm::raw_ostream &os, StringRef title = "new findings") const;

private:
  Error save(const Finding &finding) const;

  std::string out;
  std::vector<Finding> findings;
};

} // namespace forall

#endif // FORALL_STORE_FINDINGSTORE_H
