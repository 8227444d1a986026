// What each pass of a dump did to each function.

#ifndef FORALL_SOURCES_DUMPS_TIMELINE_H
#define FORALL_SOURCES_DUMPS_TIMELINE_H

#include "sources/dumps/Dump.h"

namespace forall {

/// A function as one pass left it.
struct Revision {
  /// With the ops that it is nested in, below the outermost module.
  PipelinePass pass;
  /// An `Excerpt`. Empty if there is a `problem`, or the pass did not end.
  std::string text;
  std::string problem;
  /// Where the dump shows it, and its place among the revisions of all tracks.
  std::string file;
  int line = 0;
  size_t order = 0;
  /// Whether the compilation ended in this pass.
  bool isLast = false;
};

/// The history of one function while it is in scope.
struct Track {
  std::string function;
  /// The first is how it came, and has no pass.
  std::vector<Revision> revisions;
};

struct Timeline {
  std::vector<Track> tracks;
  /// The pass that failed, or that had begun when the dump ends, if one did.
  std::string lastPass;
};

/// `snapshots` must be in generic form. With `endsInPass`, the compiler is
/// known not to have got through its last pass.
Expected<Timeline> makeTimeline(ArrayRef<Snapshot> snapshots, bool endsInPass,
                                int64_t maxDepth);

} // namespace forall

#endif // FORALL_SOURCES_DUMPS_TIMELINE_H
