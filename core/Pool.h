// Spreads numbered tasks over several processes.

#ifndef FORALL_CORE_POOL_H
#define FORALL_CORE_POOL_H

#include "core/Support.h"

#include "llvm/Support/JSON.h"

namespace forall {

/// Runs `work` for each number below `count` in one of `jobs` forked processes,
/// and gives the answers to `collect` here, in the order of the numbers. No
/// further task starts once `isOver` is true of its number.
Error runInOrder(size_t count, unsigned jobs,
                 function_ref<llvm::json::Value(size_t)> work,
                 function_ref<Error(const llvm::json::Value &)> collect,
                 function_ref<bool(size_t)> isOver = nullptr);

} // namespace forall

#endif // FORALL_CORE_POOL_H
