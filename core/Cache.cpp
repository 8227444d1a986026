#include "core/Cache.h"

#include "core/Files.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/SHA256.h"

using namespace forall;

/// Empty if there is no cache.
static std::string getPath(StringRef key) {
  llvm::SmallString<128> path;
  if (const char *given = std::getenv("FORALL_CACHE"))
    path = given;
  else if (llvm::sys::path::cache_directory(path))
    path += "/forall-fuzz";
  if (path.empty() || key.empty())
    return "";
  return (path + "/" +
          llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(key))))
      .str();
}

std::optional<std::string> forall::readCache(StringRef key) {
  std::string path = getPath(key);
  return path.empty() ? std::nullopt : llvm::expectedToOptional(readFile(path));
}

void forall::writeCache(StringRef key, StringRef bytes) {
  if (std::string path = getPath(key); !path.empty())
    llvm::consumeError(writeFile(path, bytes));
}
