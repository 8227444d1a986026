#include "store/StoredFiles.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace forall;
namespace json = llvm::json;

Error forall::checkCampaignFormat(const json::Value &stored,
                                  const Twine &path) {
  const json::Object *object = stored.getAsObject();
  std::optional<int64_t> format =
      object ? object->getInteger("format") : std::nullopt;
  if (!format)
    return makeError(path + " has no format version");
  if (*format > kCampaignFormat)
    return makeError(
        path +
        strfmt(" has format {0}, but this release reads formats up to {1}",
               *format, kCampaignFormat));
  return Error::success();
}

Expected<std::string> forall::addFile(const Twine &path, StringRef contents) {
  std::string wanted = path.str(), name = wanted;
  StringRef extension = llvm::sys::path::extension(wanted);
  for (int number = 2; llvm::sys::fs::exists(name); ++number) {
    if (llvm::expectedToOptional(readFile(name)) == contents)
      return name;
    name = strfmt("{0}-{1}{2}", StringRef(wanted).drop_back(extension.size()),
                  number, extension);
  }
  if (Error error = writeFile(name, contents))
    return error;
  return name;
}
