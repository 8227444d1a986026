#include "campaign/Coverings.h"

#include "core/Pipeline.h"

#include "llvm/ADT/DenseSet.h"

using namespace forall;

/// A hash for each step and feature of `made`, within its family.
static SmallVector<size_t> listParts(const Generated &made) {
  std::set<StringRef> parts(made.features.begin(), made.features.end());
  std::vector<PipelinePass> passes = splitPipeline(made.pipeline);
  for (const PipelinePass &pass : passes)
    parts.insert(pass.name);
  for (StringRef rest :
       llvm::drop_begin(llvm::split(made.text, " transform."))) {
    // The name of a pass follows that of the op which applies it.
    rest.consume_front("apply_registered_pass ");
    parts.insert(rest.take_until(llvm::isSpace));
  }
  return llvm::map_to_vector(parts, [&](StringRef part) {
    return size_t(llvm::hash_combine(made.family->name, part));
  });
}

std::vector<uint64_t> forall::listCoveringCases(const Source &source) {
  constexpr uint64_t kNumSearched = 8000;
  std::vector<uint64_t> forParts, forPairs;
  llvm::DenseSet<std::pair<size_t, size_t>> seen;
  for (uint64_t number : llvm::seq(kNumSearched)) {
    SmallVector<size_t> parts = listParts(source.generate(number));
    bool hasNewPart = false, hasNewPair = false;
    for (auto [i, part] : llvm::enumerate(parts)) {
      hasNewPart |= seen.insert({part, part}).second;
      for (size_t other : ArrayRef(parts).take_front(i))
        hasNewPair |= seen.insert({part, other}).second;
    }
    if (hasNewPart || hasNewPair)
      (hasNewPart ? forParts : forPairs).push_back(number);
  }
  llvm::append_range(forParts, forPairs);
  return forParts;
}
