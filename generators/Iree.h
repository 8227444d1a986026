// What the families for IREE's passes share.

#ifndef FORALL_GENERATORS_IREE_H
#define FORALL_GENERATORS_IREE_H

#include "generators/Builder.h"

namespace forall::gen {

/// Gives the function a workgroup of `threads`, in one dimension or two.
/// Without that, IREE neither fuses nor distributes its loops.
inline void setWorkgroup(Builder &b, int64_t threads, int64_t subgroupSize) {
  int64_t height =
      threads % (2 * subgroupSize) == 0 && b.feature("tall-workgroup", 30) ? 2
                                                                           : 1;
  b.attributes =
      strfmt("translation_info = #iree_codegen.translation_info<pipeline = "
             "#iree_gpu.pipeline<TileAndFuse> workgroup_size = [{0}, {1}, 1] "
             "subgroup_size = {2}>",
             threads / height, height, subgroupSize);
}

/// A loop of threads with two results, and consumers that read either or both.
SmallVector<Value, 2> writeLoopOfTwoResults(Builder &b);

} // namespace forall::gen

#endif // FORALL_GENERATORS_IREE_H
