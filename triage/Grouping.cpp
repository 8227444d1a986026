#include "triage/Grouping.h"

#include "core/Pipeline.h"

using namespace forall;

bool FindingGroups::explains(const Signature &failure) const {
  return llvm::any_of(findings, [&](const Finding &finding) {
    return finding.matches(failure);
  });
}

bool FindingGroups::addHit(const Signature &failure, int64_t count) {
  auto finding = llvm::find_if(
      findings, [&](Finding &item) { return item.matches(failure); });
  if (finding != findings.end())
    finding->hits += count;
  return finding != findings.end();
}

/// Adds the signatures that `same` lacks. Their cases are kept, in case they
/// are not of one cause after all.
static void addVariants(Finding &same, Finding &other) {
  same.hits += other.hits;
  for (auto [i, pattern] : llvm::enumerate(other.signatures)) {
    if (llvm::is_contained(same.signatures, pattern))
      continue;
    same.signatures.push_back(pattern);
    same.files[strfmt("variant-{0}.mlir", same.signatures.size())] =
        other.files[i ? strfmt("variant-{0}.mlir", i + 1) : "case.mlir"];
  }
}

/// Whether two findings with other traits are still of one bug.
static bool areTwins(const Finding &lhs, const Finding &rhs) {
  Signature own = lhs.getFailure(), other = rhs.getFailure();
  if (own.symptom != other.symptom || lhs.title.empty())
    return false;
  // One pass builds one op wrongly, in the same way.
  if (own.step == other.step &&
      StringRef(lhs.stepName).starts_with(kPassStep) &&
      lhs.outcome.is(Breakage::InvalidIR) &&
      rhs.outcome.is(Breakage::InvalidIR) &&
      lhs.outcome.as<Broke>().op == rhs.outcome.as<Broke>().op)
    return true;
  // A title names all that was shown to matter. One pattern usually rewrites
  // both reads and writes.
  auto asRead = [](StringRef title) {
    return replaced(replaced(title, ".transfer_write", ".transfer_read"),
                    ".store", ".load");
  };
  return asRead(lhs.title) == asRead(rhs.title);
}

FindingGroups::Addition FindingGroups::add(Finding finding) {
  if (finding.signatures.size() == 1 &&
      addHit(finding.getFailure(), finding.hits))
    return {};
  if (auto twin = llvm::find_if(findings,
                                std::bind_front(areTwins, std::cref(finding)));
      twin != findings.end() &&
      !llvm::is_contained(llvm::map_range(findings, std::mem_fn(&Finding::id)),
                          finding.id))
    finding.id = twin->id;
  std::string id = finding.id;
  auto find = [&] { return std::ranges::find(findings, id, &Finding::id); };
  Addition addition{.isNew = find() == findings.end()};
  if (addition.isNew)
    findings.push_back(std::move(finding));
  else
    addVariants(*find(), finding);

  // An earlier finding that this one covers had traits that it did not need.
  // Had this one come first, those failures would have been its hits.
  Finding &same = *find();
  for (Finding &other : findings)
    if (&other != &same &&
        llvm::all_of(other.signatures, [&](const Signature &signature) {
          return same.matches(signature);
        })) {
      same.hits += other.hits;
      same.foundAfterSeconds =
          std::min(same.foundAfterSeconds, other.foundAfterSeconds);
      same.files["merged-" + other.id + ".mlir"] = other.files["case.mlir"];
      other.mergedInto = id;
      addition.covered.push_back(other);
    }
  llvm::erase_if(
      findings, [](const Finding &other) { return !other.mergedInto.empty(); });
  addition.changed = &*find();
  return addition;
}
