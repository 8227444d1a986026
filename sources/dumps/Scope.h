// Which part of a compilation is judged: from linalg to the conversion to LLVM,
// without IREE's code for the host once that is in its stream dialect.

#ifndef FORALL_SOURCES_DUMPS_SCOPE_H
#define FORALL_SOURCES_DUMPS_SCOPE_H

#include "sources/dumps/Dump.h"
#include "sources/dumps/Excerpt.h"

namespace forall {

/// Drops the text of each snapshot in which nothing is in scope. Gives
/// the number of passes, among all, that changed such code.
int64_t dropOutOfScope(llvm::MutableArrayRef<Snapshot> snapshots);

bool containsAny(StringRef text, ArrayRef<StringRef> words);

bool isInScope(const Excerpt &excerpt);

/// The passes of IREE before which a model or a dispatch is first or last in
/// scope.
ArrayRef<StringRef> getScopeEnds();

} // namespace forall

#endif // FORALL_SOURCES_DUMPS_SCOPE_H
