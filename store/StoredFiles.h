// The rules that all stored files follow. The store only ever adds: a case that
// is on disk is never changed or removed. Only counts are written again.

#ifndef FORALL_STORE_STOREDFILES_H
#define FORALL_STORE_STOREDFILES_H

#include "core/Files.h"

namespace forall {

/// The version of `finding.json` and `summary.json`.
constexpr int kCampaignFormat = 1;

/// Fails for a stored object that has no version, or a newer one than ours.
Error checkCampaignFormat(const llvm::json::Value &stored, const Twine &path);

/// Writes `contents` to `path`, or if that holds something else, to a name such
/// as `a-2.mlir` beside it. Gives the path that holds `contents`.
Expected<std::string> addFile(const Twine &path, StringRef contents);

} // namespace forall

#endif // FORALL_STORE_STOREDFILES_H
