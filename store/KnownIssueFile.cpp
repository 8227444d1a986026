#include "store/KnownIssueFile.h"

#include "core/Files.h"
#include "core/Installation.h"
#include "store/StoredFiles.h"
#include "store/YamlFiles.h"
#include "triage/TraitTable.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace forall;
namespace yaml = llvm::yaml;

namespace {
/// Stands for one signature for each of its steps.
struct Pattern : Signature {
  std::vector<std::string> steps;
};

struct IssueList {
  int format = 0;
  std::vector<KnownIssue> issues;
};
} // namespace

LLVM_YAML_IS_SEQUENCE_VECTOR(KnownIssue)
LLVM_YAML_IS_SEQUENCE_VECTOR(Pattern)
LLVM_YAML_IS_FLOW_SEQUENCE_VECTOR(Verdict)

template <>
struct yaml::ScalarTraits<Verdict> {
  static void output(const Verdict &verdict, void *, raw_ostream &os) {
    os << getName(verdict);
  }
  static StringRef input(StringRef text, void *, Verdict &verdict) {
    verdict = parseName<Verdict>(text).value_or(Verdict::Pass);
    // That is the verdict of suspect output.
    return isFailure(verdict) || verdict == Verdict::Unsupported
               ? ""
               : "not the verdict of a failure";
  }
  static QuotingType mustQuote(StringRef) { return QuotingType::None; }
};

template <>
struct yaml::MappingTraits<Pattern> {
  static void mapping(IO &io, Pattern &signature) {
    io.mapOptional("step", signature.step);
    io.mapOptional("steps", signature.steps);
    io.mapRequired("verdicts", signature.verdicts);
    io.mapOptional("symptom", signature.symptom);
    io.mapOptional("traits", signature.traits);
    llvm::sort(signature.traits);
    signature.traits.erase(llvm::unique(signature.traits),
                           signature.traits.end());
  }
  static std::string validate(IO &, Pattern &signature) {
    if (signature.step.empty() == signature.steps.empty())
      return "a signature needs either 'step' or 'steps'";
    auto names = llvm::map_range(getAllTraits(), std::mem_fn(&Trait::name));
    for (const std::string &trait : signature.traits)
      // The name of an op is a trait too.
      if (!StringRef(trait).contains('.') && !findTrait(trait))
        return "'" + trait + "' is not one of the traits: " +
               joined(std::set<StringRef>(names.begin(), names.end()));
    return signature.verdicts.empty() ? "a signature needs a verdict" : "";
  }
};

template <>
struct yaml::MappingTraits<KnownIssue> {
  static void mapping(IO &io, KnownIssue &issue) {
    io.mapRequired("id", issue.id);
    io.mapRequired("title", issue.title);
    io.mapRequired("versions", issue.versions);
    io.mapOptional("upstream", issue.upstream);
    io.mapRequired("reproducer", issue.reproducer);
    std::vector<Pattern> patterns;
    io.mapRequired("signatures", patterns);
    for (const Pattern &pattern : patterns)
      for (const std::string &step : pattern.steps.empty()
                                         ? ArrayRef(pattern.step)
                                         : ArrayRef(pattern.steps))
        issue.signatures.push_back(
            {step, pattern.verdicts, pattern.symptom, pattern.traits});
  }
};

template <>
struct yaml::MappingTraits<IssueList> {
  static void mapping(IO &io, IssueList &document) {
    if (mapFormat(io, document.format, kKnownIssuesFormat))
      io.mapOptional("issues", document.issues);
  }
};

std::string forall::findShippedKnownIssues() {
  return getCorpusDir() + "/known-issues.yaml";
}

Expected<KnownIssues> forall::parseKnownIssues(StringRef text, StringRef path) {
  IssueList document;
  if (Error error = readYaml(text, path, "a list of known issues",
                             [&](yaml::Input &input) {
                               input >> document;
                               return document.format;
                             }))
    return error;
  llvm::StringSet<> ids;
  for (const KnownIssue &issue : document.issues)
    if (!ids.insert(issue.id).second)
      return makeError(path + ": the id '" + issue.id + "' is used twice");
  return KnownIssues{path.str(), std::move(document.issues)};
}

Expected<KnownIssues> forall::loadKnownIssues(StringRef path, int64_t maxSize) {
  Expected<Case> file = Case::load(path, maxSize);
  if (!file)
    return file.takeError();
  return parseKnownIssues(file->text, path);
}

/// An item of the list of issues, whose dashes are `indent` columns in.
static std::string formatIssue(const KnownIssue &issue, size_t indent) {
  // JSON's strings are YAML's too.
  auto quote = [](StringRef text) { return toJsonLine(jsonText(text)); };
  SmallVector<std::string> lines = {
      "- id: " + quote(issue.id), "  title: " + quote(issue.title),
      "  versions: [" + joined(llvm::map_range(issue.versions, quote)) + "]"};
  if (!issue.upstream.empty())
    lines.push_back("  upstream: " + quote(issue.upstream));
  lines.append({"  reproducer: " + quote(issue.reproducer), "  signatures:"});
  for (const Signature &signature : issue.signatures) {
    lines.append({"    - step: " + quote(signature.step),
                  "      verdicts: [" + joinNames(signature.verdicts) + "]"});
    if (!signature.symptom.empty())
      lines.push_back("      symptom: " + quote(signature.symptom));
    lines.push_back("      traits: [" + joined(signature.traits) + "]");
  }
  std::string text;
  for (const std::string &line : lines)
    text += std::string(indent, ' ') + line + "\n";
  return text;
}

/// The list `old` with `issue`, whose reproducer it stores.
static Expected<std::string> addIssue(StringRef old, StringRef path,
                                      KnownIssue issue, StringRef reproducer) {
  // What is written here needs no later format.
  std::string text = old.empty()
                         ? "format: 1\nissues:"
                         : StringRef(normalizeText(old.str())).rtrim().str();
  Expected<KnownIssues> before = parseKnownIssues(text, path);
  if (!before)
    return before.takeError();
  if (StringRef rest = text; before->issues.empty() && rest.consume_back("[]"))
    text = rest.rtrim().str();
  if (!StringRef(text).contains("issues:"))
    text += "\nissues:";
  size_t indent = 2;
  for (StringRef line : llvm::split(text, '\n'))
    if (line.ltrim(' ').starts_with("- ")) {
      indent = line.find('-');
      break;
    }
  auto withIssue = [&](StringRef file) {
    issue.reproducer = "known/" + llvm::sys::path::filename(file).str();
    return text + "\n\n" + formatIssue(issue, indent);
  };
  if (Error error =
          parseKnownIssues(withIssue(issue.id + ".mlir"), path).takeError())
    return makeError("cannot add '" + issue.id +
                     "': " + toString(std::move(error)));
  Expected<std::string> file = addFile(before->getPathOf(issue), reproducer);
  if (!file)
    return file.takeError();
  return withIssue(*file);
}

Error forall::appendKnownIssue(StringRef path, KnownIssue issue,
                               StringRef reproducer) {
  // The id becomes a file's name.
  if (issue.id.empty() || !llvm::all_of(issue.id, [](char c) {
        return llvm::isAlnum(c) || c == '-' || c == '_';
      }))
    return makeError("an id is made of letters, digits, '-' and '_', unlike '" +
                     issue.id + "'");
  return editFile(path, [&](StringRef old) {
    return addIssue(old, path, issue, reproducer);
  });
}
