#include "sources/dumps/IreeTracks.h"

#include "compiler/IREECodegen.h"
#include "sources/dumps/Excerpt.h"
#include "sources/dumps/Scope.h"
#include "targets/external/Exchange.h"

using namespace mlir;
using namespace forall;

void forall::dropWrappers(Timeline &timeline) {
  llvm::StringSet<> names;
  for (const Track &track : timeline.tracks)
    names.insert(track.function);
  llvm::erase_if(timeline.tracks, [&](const Track &track) {
    return names.contains(track.function + kAsyncSuffix.str()) &&
           !track.revisions.back().isLast;
  });
}

void forall::splitAtDemotions(Timeline &timeline) {
  std::vector<Track> &tracks = timeline.tracks;
  for (size_t i = 0; i < tracks.size(); ++i) {
    std::vector<Revision> &revisions = tracks[i].revisions;
    auto demotion = llvm::find_if(revisions, [](const Revision &own) {
      return !own.isLast && StringRef(own.pass.name).starts_with("iree-") &&
             containsAny(own.pass.name, {"-demote-f", "-demote-i", "-promote-f",
                                         "-promote-bf"});
    });
    if (demotion == revisions.end())
      continue;
    timeline.demotions.insert(demotion->pass.name);
    Track later{tracks[i].function, {demotion, revisions.end()}};
    later.firstPass = std::exchange(later.revisions.front().pass, {}).name;
    revisions.erase(demotion, revisions.end());
    tracks[i].isDemoted = true;
    tracks.insert(tracks.begin() + int64_t(i) + 1, std::move(later));
  }
}

/// Gives the functions of `revision` the attribute `name`, if it can be read.
static bool markEntries(Revision &revision, StringRef name) {
  auto module = llvm::expectedToOptional(parseVerbatim(revision.text));
  if (revision.text.empty() || !module)
    return false;
  for (Operation *function : listEntries(**module))
    function->setDiscardableAttr(name, UnitAttr::get(function->getContext()));
  revision.text = printVerbatim(**module) + "\n";
  return true;
}

void forall::markStrippedAssertions(Timeline &timeline) {
  for (Track &track : timeline.tracks) {
    bool isStripped = false;
    for (Revision &revision : track.revisions) {
      isStripped |= revision.pass.name == "iree-util-strip-debug-ops";
      if (isStripped)
        markEntries(revision, kLacksAssertions);
    }
  }
}

void forall::markEveryThread(Timeline &timeline, ArrayRef<Snapshot> snapshots) {
  size_t lastConversion = 0;
  for (auto [number, snapshot] : llvm::enumerate(snapshots))
    if (llvm::is_contained({"iree-convert-to-nvvm", "iree-convert-to-rocdl",
                            "iree-convert-to-spirv"},
                           snapshot.pass))
      lastConversion = number + 1;
  for (Track &track : timeline.tracks) {
    if (!track.isDispatch() || track.revisions.back().order > lastConversion)
      continue;
    for (Revision &revision :
         llvm::reverse(llvm::drop_begin(track.revisions))) {
      // Until its pipeline is over, it is code for a workgroup.
      if ((&revision != &track.revisions.back() &&
           containsAny(revision.text, {"scf.forall", kTranslationInfo})) ||
          containsAny(revision.text,
                      {"tensor<", "#gpu.thread<", "#gpu.warp<",
                       "#iree_gpu.lane_id", "to_layout", "\"gpu.thread_id\"",
                       "\"gpu.lane_id\"", "\"gpu.subgroup_id\"", "\"llvm-cpu\"",
                       "\"vmvx\""}) ||
          !markEntries(revision, kEveryThread))
        break;
    }
  }
}
