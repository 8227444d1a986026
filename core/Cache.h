// Keeps, from one run to the next, what is slow to find out about a compiler.

#ifndef FORALL_CORE_CACHE_H
#define FORALL_CORE_CACHE_H

#include "core/Wire.h"

namespace forall {

/// What was stored under `key`. The key has to stand for this program's own
/// build too, since values are kept in its wire format.
std::optional<std::string> readCache(StringRef key);
/// A cache that cannot be written is no error.
void writeCache(StringRef key, StringRef bytes);

template <typename T>
std::optional<T> findCached(StringRef key) {
  std::optional<std::string> bytes = readCache(key);
  return bytes ? fromWire<T>(*bytes) : std::nullopt;
}

} // namespace forall

#endif // FORALL_CORE_CACHE_H
