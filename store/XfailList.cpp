#include "store/XfailList.h"

#include "core/Files.h"
#include "store/YamlFiles.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

#include <filesystem>

using namespace forall;
namespace yaml = llvm::yaml;

constexpr int kXfailFormat = 1;

namespace {
struct XfailDocument {
  int format = 0;
  std::vector<XfailEntry> sections;
};
} // namespace

LLVM_YAML_IS_SEQUENCE_VECTOR(XfailEntry)

template <>
struct yaml::MappingTraits<XfailEntry> {
  static void mapping(IO &io, XfailEntry &entry) {
    std::string verdicts = joined(entry.verdicts, " or ");
    io.mapRequired("file", entry.file);
    io.mapRequired("section", entry.section);
    io.mapOptional("digest", entry.digest, "");
    io.mapOptional("passes", entry.passes, "");
    io.mapRequired("verdict", verdicts);
    io.mapRequired("reason", entry.reason);
    entry.verdicts.clear();
    for (StringRef name : llvm::split(verdicts, " or "))
      entry.verdicts.push_back(name.trim().lower());
  }
  static std::string validate(IO &, XfailEntry &entry) {
    for (const std::string &name : entry.verdicts)
      if (std::optional<Verdict> verdict = parseName<Verdict>(name);
          !verdict || getExitCode(*verdict) == ExitOk ||
          verdict == Verdict::Error)
        return "'" + name +
               "' is not the verdict of a failure, unsupported or bad-input";
    return StringRef(entry.reason).trim().empty() ? "an entry needs a reason"
                                                  : "";
  }
};

template <>
struct yaml::MappingTraits<XfailDocument> {
  static void mapping(IO &io, XfailDocument &document) {
    if (mapFormat(io, document.format, kXfailFormat))
      io.mapOptional("sections", document.sections);
  }
};

/// What tells one RUN line of a file from the others.
static std::string describeSteps(const Case &input) {
  std::string steps = input.obstacle.empty() && input.pipeline.empty()
                          ? "its schedule"
                          : input.pipeline + input.obstacle;
  return input.flags.empty() ? steps : steps + " " + joined(input.flags, " ");
}

std::vector<SectionName> forall::nameSections(ArrayRef<Case> sections) {
  static const llvm::Regex function(
      "[a-z_]+\\.func( [a-z]+)? +(@(\"[^\"]*\"|[-A-Za-z0-9_$.]+))");
  std::vector<SectionName> names;
  llvm::StringMap<unsigned> counts;
  for (const Case &section : sections) {
    std::string code, name;
    for (StringRef line : llvm::split(section.text, '\n')) {
      line = line.split("//").first;
      if (SmallVector<StringRef> groups;
          name.empty() && function.match(line, &groups))
        name = groups[2];
      llvm::copy_if(line, std::back_inserter(code), std::not_fn(llvm::isSpace));
    }
    names.push_back({name.empty() ? "no function" : name, digest(code)});
    ++counts[names.back().name];
  }
  for (SectionName &own : names)
    own.isUnique = counts[own.name] == 1;
  return names;
}

static std::filesystem::path getFolderOf(const std::string &path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(
             std::filesystem::absolute(path, ignored), ignored)
      .parent_path();
}

Expected<XfailList> XfailList::load(StringRef path, bool mayBeMissing) {
  XfailList list;
  list.path = path;
  if (mayBeMissing && !llvm::sys::fs::exists(path))
    return list;
  Expected<Case> file = Case::load(path);
  if (!file)
    return makeError(toString(file.takeError()) +
                     (llvm::sys::fs::exists(path)
                          ? ""
                          : "; --update-xfail makes such a list"));
  XfailDocument document;
  if (mayBeMissing && StringRef(file->text).trim().empty())
    return list;
  if (Error error = readYaml(file->text, path, "a list for --xfail",
                             [&](yaml::Input &input) {
                               input >> document;
                               return document.format;
                             }))
    return error;
  list.entries = std::move(document.sections);
  for (XfailEntry &entry : list.entries)
    entry.file =
        list.getRelativePath((getFolderOf(list.path) / entry.file).string());
  return list;
}

std::string XfailList::getRelativePath(StringRef file) const {
  std::error_code ignored;
  return std::filesystem::proximate(file.str(), getFolderOf(path), ignored);
}

const XfailEntry *XfailList::find(const Case &input,
                                  const SectionName &name) const {
  std::string file = getRelativePath(input.name);
  const XfailEntry *best = nullptr;
  for (const XfailEntry &entry : entries)
    if (entry.file == file && entry.section == name.name &&
        (name.isUnique || entry.digest == name.digest) &&
        (entry.passes.empty() || entry.passes == describeSteps(input)) &&
        (!best || (entry.digest == name.digest && best->digest != name.digest)))
      best = &entry;
  return best;
}

void XfailList::record(const Case &input, const SectionName &name,
                       bool hasOtherRuns, const Outcome &outcome) {
  Verdict verdict = outcome.getVerdict();
  std::string file = getRelativePath(input.name);
  checkedFiles.insert(file);
  const XfailEntry *old = find(input, name);
  // An entry for all RUN lines is needed if one of them needs it.
  if (old)
    if (Verdict &seen =
            met.try_emplace(old - entries.data(), verdict).first->second;
        !outcome.isOk())
      seen = verdict;
  if (outcome.isOk() || verdict == Verdict::Error)
    return;
  constexpr size_t kLongestReason = 200;
  XfailEntry entry{file,
                   name.name,
                   name.digest,
                   hasOtherRuns ? describeSteps(input) : "",
                   {getName(verdict)},
                   llvm::json::fixUTF8(StringRef(outcome.message.text)
                                           .split('\n')
                                           .first.take_front(kLongestReason))};
  if (StringRef(entry.reason).trim().empty())
    entry.reason = getName(verdict);
  if (old && old->allows(verdict))
    std::tie(entry.verdicts, entry.reason) =
        std::tie(old->verdicts, old->reason);
  recorded.push_back(std::move(entry));
}

std::vector<std::string> XfailList::describeStale() const {
  std::vector<std::string> lines;
  for (auto [number, entry] : llvm::enumerate(entries)) {
    auto seen = met.find(number);
    if (!checkedFiles.contains(entry.file) ||
        (seen != met.end() && getExitCode(seen->second) != ExitOk))
      continue;
    lines.push_back(strfmt(
        "{0} of {1} is listed in {2}, but {3}", entry.section, entry.file, path,
        seen == met.end()
            ? "there is no such section or RUN line"
            : strfmt("now gets the verdict {0}", getName(seen->second))));
  }
  return lines;
}

Error XfailList::update() const {
  XfailDocument document{kXfailFormat, recorded};
  std::error_code ignored;
  for (const XfailEntry &entry : entries)
    if (!checkedFiles.contains(entry.file) &&
        std::filesystem::exists(getFolderOf(path) / entry.file, ignored))
      document.sections.push_back(entry);
  llvm::sort(document.sections,
             [](const XfailEntry &lhs, const XfailEntry &rhs) {
               return std::tie(lhs.file, lhs.section, lhs.digest, lhs.passes) <
                      std::tie(rhs.file, rhs.section, rhs.digest, rhs.passes);
             });
  return editFile(path, [&](StringRef old) -> Expected<std::string> {
    // Comments on lines of their own stay, at the top.
    std::string text;
    std::string normal = normalizeText(old.str());
    for (StringRef line : llvm::split(normal, '\n'))
      if (line.ltrim().starts_with("#"))
        text += line.ltrim().str() + "\n";
    std::string body;
    llvm::raw_string_ostream os(body);
    yaml::Output output(os, nullptr, /*WrapColumn=*/0);
    output << document;
    // Without the marks around a document, an entry can be added at the end.
    StringRef entries = body;
    entries.consume_front("---\n");
    entries.consume_back("...\n");
    return text + entries.str();
  });
}
