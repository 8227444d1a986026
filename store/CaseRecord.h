// What became of one case, as a job reports it.

#ifndef FORALL_STORE_CASERECORD_H
#define FORALL_STORE_CASERECORD_H

#include "triage/Signature.h"

namespace forall {

struct CaseRecord {
  int64_t index = 0;
  std::string family;
  std::vector<std::string> features, executed;
  /// The executors that could not run, and why.
  std::map<std::string, std::string> skipped;
  Verdict verdict = Verdict::Error;
  /// Set if, and only if, the verdict is the harness's fault.
  std::string message;
  /// Whether the compiler broke, or did more than fold.
  bool isRestructured = false;
  /// Whether the fault that was asked for found a place.
  bool wasInjected = false;
  /// All but the last are known issues.
  std::vector<Signature> failures;
  /// The seconds that blaming took.
  double triageSeconds = 0;

  void setOutcome(const Outcome &outcome);
};

llvm::json::Value toJSON(const CaseRecord &record);
bool fromJSON(const llvm::json::Value &, CaseRecord &, llvm::json::Path);

} // namespace forall

#endif // FORALL_STORE_CASERECORD_H
