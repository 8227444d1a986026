#include "store/TraceFile.h"

#include "core/Files.h"
#include "store/StoredFiles.h"

#include "llvm/Support/FileSystem.h"

using namespace forall;
namespace json = llvm::json;

namespace forall {
static json::Value toJSON(const TracedPass &own) {
  return json::Object{{"function", jsonText(own.function)},
                      {"pass", jsonText(own.pass)},
                      {"state", own.state},
                      {"message", jsonText(own.message)}};
}

static bool fromJSON(const json::Value &value, TracedPass &own,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("function", own.function) &&
         fields.map("pass", own.pass) && fields.map("state", own.state) &&
         fields.map("message", own.message);
}
} // namespace forall

Error forall::saveTracedPasses(const Twine &folder,
                               ArrayRef<TracedPass> passes) {
  if (passes.empty())
    return llvm::errorCodeToError(
        llvm::sys::fs::remove(folder + "/trace.json"));
  return writeJsonFile(folder + "/trace.json",
                       json::Object{{"format", kCampaignFormat},
                                    {"passes", json::Array(passes)}});
}

Expected<std::vector<TracedPass>>
forall::loadTracedPasses(const Twine &folder) {
  std::string path = (folder + "/trace.json").str();
  std::vector<TracedPass> passes;
  if (!llvm::sys::fs::exists(path))
    return passes;
  Expected<json::Value> stored = readJsonFile(path);
  if (!stored)
    return stored.takeError();
  if (Error error = checkCampaignFormat(*stored, path))
    return error;
  json::Path::Root root(path);
  if (!json::ObjectMapper(*stored, root).map("passes", passes))
    return root.getError();
  return passes;
}
