// The programs that are measured, and their sizes.

#ifndef FORALL_BENCH_PROGRAMS_H
#define FORALL_BENCH_PROGRAMS_H

#include "core/Case.h"

namespace forall {

/// A table of the ops, elements, workers and interpreter steps of `cases`.
std::string describeSizes(ArrayRef<Case> cases);

/// A pair of 64 threads each on `rows` by 128 elements. The producer writes
/// rows, and the consumer multiplies, or else adds, one tile of an 8x8 grid.
std::string writeLargePair(int64_t rows, bool multiplies);

} // namespace forall

#endif // FORALL_BENCH_PROGRAMS_H
