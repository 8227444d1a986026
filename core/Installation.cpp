#include "core/Installation.h"

#include "core/Config.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace forall;
namespace sys = llvm::sys;

static std::string &getToolsDir() {
  static std::string folder =
      sys::path::parent_path(sys::fs::getMainExecutable("", nullptr)).str();
  return folder;
}

void forall::setToolsDir(StringRef folder) { getToolsDir() = folder; }

std::string forall::getOwnTool(StringRef name) {
  return getToolsDir() + "/" + name.str();
}

static std::string getCheckoutCorpus() {
  return std::string(kSourceDir) + "/corpus";
}

std::string forall::getCorpusDir() {
  auto besideTools = [](StringRef relative) {
    llvm::SmallString<128> path(getOwnTool(relative));
    sys::path::remove_dots(path, /*remove_dot_dot=*/true);
    return path.str().str();
  };
  std::string installed = besideTools(kInstalledCorpus);
  for (const std::string &folder :
       {installed, getCheckoutCorpus(), besideTools("../corpus")})
    if (sys::fs::exists(folder + "/known-issues.yaml"))
      return folder;
  return installed;
}

bool forall::isCorpusACopy() { return getCorpusDir() != getCheckoutCorpus(); }
