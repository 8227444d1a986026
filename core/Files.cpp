#include "core/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace forall;
namespace fs = llvm::sys::fs;

Expected<std::string> forall::readFile(const Twine &path) {
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    return makeError("cannot read " + path + ": " +
                     buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

Expected<llvm::json::Value> forall::readJsonFile(const Twine &path) {
  Expected<std::string> text = readFile(path);
  if (!text)
    return text.takeError();
  Expected<llvm::json::Value> value = llvm::json::parse(*text);
  if (!value)
    return makeError(path + " is not JSON: " + toString(value.takeError()));
  return value;
}

Error forall::writeFile(const Twine &path, StringRef contents) {
  std::string name = path.str();
  StringRef folder = llvm::sys::path::parent_path(name);
  if (!folder.empty())
    if (std::error_code error = fs::create_directories(folder))
      return makeError("cannot create " + folder + ": " + error.message());
  // Renaming onto a device such as /dev/null would replace the device.
  bool inPlace =
      name == "-" || (fs::exists(name) && !fs::is_regular_file(name));
  std::string draft =
      inPlace ? name
              : strfmt("{0}.{1}.tmp", name, llvm::sys::Process::getProcessId());
  std::error_code error;
  llvm::raw_fd_ostream os(draft, error);
  if (!error) {
    os << contents;
    os.flush();
    error = os.error();
    os.clear_error();
  }
  if (!error && !inPlace)
    error = fs::rename(draft, name);
  if (!error)
    return Error::success();
  if (!inPlace)
    (void)fs::remove(draft);
  return makeError("cannot write " + name + ": " + error.message());
}

Error forall::writeJsonFile(const Twine &path, const llvm::json::Value &value) {
  return writeFile(path, strfmt("{0:2}\n", value));
}

Expected<std::vector<std::string>>
forall::findCaseFiles(ArrayRef<std::string> paths) {
  std::vector<std::string> files;
  for (const std::string &path : paths) {
    if (!fs::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    std::vector<std::string> found;
    std::error_code error;
    for (fs::recursive_directory_iterator it(path, error), end;
         it != end && !error; it.increment(error))
      if (StringRef(it->path()).ends_with(".mlir") &&
          !fs::is_directory(it->path()))
        found.push_back(it->path());
    if (error)
      return makeError("cannot list " + path + ": " + error.message());
    if (found.empty())
      return makeError("no .mlir files in " + path);
    llvm::sort(found);
    llvm::append_range(files, found);
  }
  return files;
}

llvm::json::Value forall::jsonText(StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

std::string forall::toJsonLine(const llvm::json::Value &value) {
  return strfmt("{0}", value);
}
