#include "triage/Finding.h"

#include "core/Files.h"

#include "llvm/Support/FileSystem.h"

using namespace forall;
namespace json = llvm::json;

static constexpr StringRef kFileNames[] = {
    "case.mlir",   "original.mlir", "before.mlir",  "after.mlir",
    "replay.mlir", "runner.mlir",   "bug-report.md"};

bool Finding::matches(const Signature &failure) const {
  return llvm::any_of(
      signatures, [&](const Signature &own) { return own.matches(failure); });
}

json::Value forall::toJSON(const Finding &finding) {
  json::Object object = std::move(*toJSON(finding.outcome).getAsObject());
  for (auto &[key, value] :
       json::Object{{"format", kCampaignFormat},
                    {"id", finding.id},
                    {"cause", jsonText(finding.cause)},
                    {"signatures", finding.signatures},
                    {"hits", finding.hits},
                    {"step", finding.step},
                    {"step_name", jsonText(finding.stepName)},
                    {"flaky", finding.isFlaky},
                    {"stock_status", finding.stockStatus},
                    {"stock_detail", jsonText(finding.stockDetail)},
                    {"target", finding.target},
                    {"target_version", finding.targetVersion},
                    {"run", finding.run},
                    {"first_failure", finding.firstFailure},
                    {"family", finding.family},
                    {"case_index", finding.caseIndex},
                    {"found_after_seconds", finding.foundAfter},
                    {"ops", finding.ops},
                    {"largest_dim", finding.largestDim},
                    {"reduce_seconds", finding.reduceSeconds}})
    object[key] = std::move(value);
  return object;
}

bool forall::fromJSON(const json::Value &value, Finding &finding,
                      json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fromJSON(value, finding.outcome, path) &&
         fields.map("id", finding.id) && fields.map("cause", finding.cause) &&
         fields.map("signatures", finding.signatures) &&
         fields.map("hits", finding.hits) && fields.map("step", finding.step) &&
         fields.map("step_name", finding.stepName) &&
         fields.map("flaky", finding.isFlaky) &&
         fields.map("stock_status", finding.stockStatus) &&
         fields.map("stock_detail", finding.stockDetail) &&
         fields.map("target", finding.target) &&
         fields.map("target_version", finding.targetVersion) &&
         fields.mapOptional("run", finding.run) &&
         fields.map("first_failure", finding.firstFailure) &&
         fields.map("family", finding.family) &&
         fields.map("case_index", finding.caseIndex) &&
         fields.map("found_after_seconds", finding.foundAfter) &&
         fields.map("ops", finding.ops) &&
         fields.map("largest_dim", finding.largestDim) &&
         fields.map("reduce_seconds", finding.reduceSeconds);
}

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

Signature Finding::getFailure() const {
  Signature failure = signatures.front();
  if (llvm::is_contained(failure.verdicts, outcome.verdict))
    failure.verdicts = {outcome.verdict};
  return failure;
}

json::Value Finding::pack() const {
  json::Object texts;
  for (const auto &[name, text] : files)
    texts[name] = jsonText(text);
  return json::Object{{"finding", *this}, {"files", std::move(texts)}};
}

Expected<Finding> Finding::unpack(const json::Value &packed) {
  Finding finding;
  json::Path::Root root;
  json::ObjectMapper fields(packed, root);
  if (!fields || !fields.map("finding", finding) ||
      !fields.map("files", finding.files))
    return root.getError();
  return finding;
}

Error Finding::update(StringRef folder) const {
  return writeJsonFile(folder + "/finding.json", *this);
}

Error Finding::save(StringRef folder) const {
  // An earlier run may have left other evidence under this id.
  for (StringRef name : kFileNames)
    if (!files.contains(name.str()))
      (void)llvm::sys::fs::remove(folder + "/" + name);
  for (const auto &[name, text] : files)
    if (Error error = writeFile(folder + "/" + name, text))
      return error;
  return update(folder);
}

Expected<Finding> Finding::read(const json::Value &stored, StringRef path) {
  if (Error error = checkCampaignFormat(stored, path))
    return error;
  Finding finding;
  json::Path::Root root(path);
  if (!fromJSON(stored, finding, root))
    return root.getError();
  // The id names a folder.
  if (finding.id.empty() || !llvm::all_of(finding.id, llvm::isAlnum))
    return makeError(path + " has an id that is not letters and digits");
  if (finding.signatures.empty())
    return makeError(path + " has no signature");
  return finding;
}

Expected<Finding> Finding::load(StringRef folder) {
  std::string path = folder.str() + "/finding.json";
  Expected<json::Value> stored = readJsonFile(path);
  if (!stored)
    return stored.takeError();
  Expected<Finding> finding = read(*stored, path);
  if (!finding)
    return finding;
  std::vector<std::string> names = listFolder(folder);
  names.emplace_back("case.mlir");
  for (StringRef name : names)
    if (name.ends_with(".mlir") || name.ends_with(".md"))
      if (Error error = readFile(folder + "/" + name)
                            .moveInto(finding->files[name.str()]))
        return error;
  return finding;
}

Expected<std::vector<Finding>> Finding::loadAll(StringRef out) {
  std::vector<Finding> findings;
  for (const std::string &id : listFolder(out + "/findings"))
    if (std::string folder = (out + "/findings/" + id).str();
        llvm::sys::fs::exists(folder + "/finding.json"))
      if (Error error = load(folder).moveInto(findings.emplace_back()))
        return error;
  std::ranges::sort(findings, {}, [](const Finding &finding) {
    return std::tie(finding.caseIndex, finding.id);
  });
  return findings;
}
