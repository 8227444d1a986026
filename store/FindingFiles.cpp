#include "store/FindingFiles.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include "triage/Title.h"

using namespace forall;
namespace json = llvm::json;
namespace fs = llvm::sys::fs;

json::Value forall::toJSON(const Finding &finding) {
  json::Object object = std::move(*toJSON(finding.outcome).getAsObject());
  object["format"] = kCampaignFormat;
  addFields(object, finding.getFacts());
  if (finding.mergedInto.empty())
    object.erase("merged_into");
  return object;
}

Expected<Finding> forall::readFinding(const json::Value &stored,
                                      StringRef path) {
  if (Error error = checkCampaignFormat(stored, path))
    return error;
  Finding finding;
  json::Path::Root root(path);
  if (!fromJSON(stored, finding.outcome, root) ||
      !readFields(stored, finding.getFacts(), root))
    return root.getError();
  // The id names a folder.
  if (finding.id.empty() || !llvm::all_of(finding.id, llvm::isAlnum))
    return makeError(path + " has an id that is not letters and digits");
  if (finding.signatures.empty())
    return makeError(path + " has no signature");
  return finding;
}

Expected<Finding> forall::loadFinding(StringRef folder) {
  std::string path = folder.str() + "/finding.json";
  Expected<json::Value> stored = readJsonFile(path);
  if (!stored)
    return stored.takeError();
  Expected<Finding> finding = readFinding(*stored, path);
  if (!finding)
    return finding;
  std::vector<std::string> names = listFolder(folder);
  names.emplace_back("case.mlir");
  for (StringRef name : names)
    if (name.ends_with(".mlir") || name.ends_with(".md") ||
        name.ends_with(".sh"))
      if (Error error = readFile(folder + "/" + name)
                            .moveInto(finding->files[name.str()]))
        return error;
  if (finding->files["case.mlir"].empty())
    return makeError(folder + "/case.mlir is empty");
  if (finding->title.empty())
    finding->title = makeTitle(*finding, finding->signatures.front().traits);
  return finding;
}

Error forall::updateFinding(const Finding &finding, StringRef folder) {
  for (const auto &[name, text] : finding.files)
    if (Error error = addFile(folder + "/" + name, text).takeError())
      return error;
  return writeJsonFile(folder + "/finding.json", toJSON(finding));
}

/// Whether `folder` holds an earlier state of this very finding.
static bool holdsSame(StringRef folder, const Finding &finding) {
  std::optional<Finding> stored = llvm::expectedToOptional(loadFinding(folder));
  return stored &&
         std::tie(stored->id, stored->run, stored->build) ==
             std::tie(finding.id, finding.run, finding.build) &&
         llvm::all_of(finding.files, [&](const auto &file) {
           auto same = stored->files.find(file.first);
           return same == stored->files.end() || same->second == file.second;
         });
}

Expected<std::string> forall::storeFinding(const Finding &finding,
                                           StringRef folder, StringRef drafts) {
  std::string place = folder.str();
  for (int number = 2; fs::exists(place); ++number) {
    if (holdsSame(place, finding)) {
      if (Error error = updateFinding(finding, place))
        return error;
      return place;
    }
    place = strfmt("{0}/again-{1}", folder, number);
  }
  std::string draft = getDraftName(drafts + "/" + finding.id);
  Error error = updateFinding(finding, draft);
  std::error_code code =
      fs::create_directories(llvm::sys::path::parent_path(place));
  if (!error && (code || (code = fs::rename(draft, place))))
    error = makeError("cannot write " + place + ": " + code.message());
  (void)fs::remove_directories(draft);
  if (error)
    return error;
  return place;
}

Error forall::replaceFinding(const Finding &finding, StringRef folder) {
  std::optional<Finding> earlier =
      llvm::expectedToOptional(loadFinding(folder));
  if (earlier && !earlier->family.empty())
    return makeError(folder +
                     " holds a finding of a run, which would be changed");
  if (earlier && !holdsSame(folder, finding)) {
    if (Error error =
            storeFinding(*earlier, (folder + "/earlier").str(), folder)
                .takeError())
      return error;
    for (StringRef name :
         {"case.mlir", "original.mlir", "before.mlir", "after.mlir",
          "replay.mlir", "runner.mlir", "bug-report.md", "reproduce.sh",
          "test.mlir", "pass.mlir", "portable.mlir"})
      (void)fs::remove(folder + "/" + name);
  }
  return updateFinding(finding, folder);
}
