#include "store/CoverageFile.h"

#include "core/Files.h"
#include "store/StoredFiles.h"

#include "llvm/Support/FileSystem.h"

using namespace forall;
namespace json = llvm::json;

namespace forall {
static bool fromJSON(const json::Value &value, FileCoverage &file,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  std::string digits, bits;
  if (!fields || !fields.map("blocks", file.numBlocks) ||
      !fields.map("bits", digits) ||
      !fields.map("unreached_functions", file.unreached))
    return false;
  if (!llvm::tryGetFromHex(digits, bits)) {
    path.field("bits").report("expected hexadecimal digits");
    return false;
  }
  file.reached.assign(bits.begin(), bits.end());
  return true;
}
} // namespace forall

int64_t CoverageRecord::countReached() const {
  int64_t count = 0;
  for (const auto &[name, file] : files)
    count += file.countReached();
  return count;
}

void CoverageRecord::add(const CoverageRecord &other) {
  for (const auto &[name, theirs] : other.files) {
    FileCoverage &own = files.try_emplace(name, theirs).first->second;
    own.reached.resize(std::max(own.reached.size(), theirs.reached.size()));
    for (auto [bits, more] : llvm::zip(own.reached, theirs.reached))
      bits |= more;
    if (own.unreached && theirs.unreached)
      llvm::erase_if(*own.unreached, [&](const std::string &function) {
        return !llvm::is_contained(*theirs.unreached, function);
      });
  }
  for (auto [seconds, count] : other.timeline)
    timeline[seconds] = std::max(timeline[seconds], count);
}

Expected<std::optional<CoverageRecord>>
CoverageRecord::load(const Twine &folder) {
  std::string path = (folder + "/coverage.json").str();
  if (!llvm::sys::fs::exists(path))
    return std::nullopt;
  Expected<json::Value> stored = readJsonFile(path);
  if (!stored)
    return stored.takeError();
  if (Error error = checkCampaignFormat(*stored, path))
    return error;
  CoverageRecord record;
  std::vector<int64_t> seconds, counts;
  json::Path::Root root(path);
  json::ObjectMapper fields(*stored, root);
  if (!fields || !fields.map("library", record.library) ||
      !fields.map("build", record.build) ||
      !fields.map("files", record.files) ||
      !fields.map("timeline_seconds", seconds) ||
      !fields.map("timeline_reached", counts))
    return root.getError();
  for (auto [time, count] : llvm::zip(seconds, counts))
    record.timeline[time] = count;
  return record;
}

Error CoverageRecord::save(const Twine &folder) const {
  json::Object described;
  for (const auto &[name, file] : files)
    if (int64_t count = file.countReached(); count || file.unreached)
      described[json::fixUTF8(name)] =
          json::Object{{"blocks", file.numBlocks},
                       {"reached", count},
                       {"bits", llvm::toHex(file.reached)},
                       {"unreached_functions", file.unreached}};
  return writeJsonFile(
      folder + "/coverage.json",
      json::Object{
          {"format", kCampaignFormat},
          {"library", jsonText(library)},
          {"build", build},
          {"reached", countReached()},
          {"files", std::move(described)},
          {"timeline_seconds", json::Array(llvm::make_first_range(timeline))},
          {"timeline_reached",
           json::Array(llvm::make_second_range(timeline))}});
}

Error forall::mergeCoverage(const Twine &from, const Twine &to) {
  for (const std::string &name : listFolder(from + "/corpus")) {
    if (!StringRef(name).ends_with(".mlir"))
      continue;
    Expected<std::string> text = readFile(from + "/corpus/" + name);
    if (Error error = text ? addFile(to + "/corpus/" + name, *text).takeError()
                           : text.takeError())
      return error;
  }
  std::optional<CoverageRecord> theirs, own;
  Error error = CoverageRecord::load(from).moveInto(theirs);
  if (error || !theirs || (error = CoverageRecord::load(to).moveInto(own)))
    return error;
  // Blocks of another build cannot be compared.
  if (own && own->build == theirs->build)
    theirs->add(*own);
  return theirs->save(to);
}
