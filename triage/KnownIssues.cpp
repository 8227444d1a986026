#include "triage/KnownIssues.h"

#include "core/Files.h"
#include "core/Installation.h"
#include "triage/Blame.h"
#include "triage/Confirm.h"
#include "triage/Traits.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/YAMLTraits.h"

using namespace forall;
namespace yaml = llvm::yaml;

namespace {
struct IssueList {
  int format = 0;
  std::vector<KnownIssue> issues;
};
} // namespace

LLVM_YAML_IS_SEQUENCE_VECTOR(KnownIssue)
LLVM_YAML_IS_SEQUENCE_VECTOR(Signature)
LLVM_YAML_IS_FLOW_SEQUENCE_VECTOR(Verdict)

template <>
struct yaml::ScalarTraits<Verdict> {
  static void output(const Verdict &verdict, void *, raw_ostream &os) {
    os << getName(verdict);
  }
  static StringRef input(StringRef text, void *, Verdict &verdict) {
    verdict = parseVerdict(text).value_or(Verdict::Pass);
    return isFailure(verdict) ? "" : "not the verdict of a failure";
  }
  static QuotingType mustQuote(StringRef) { return QuotingType::None; }
};

template <>
struct yaml::MappingTraits<Signature> {
  static void mapping(IO &io, Signature &signature) {
    io.mapRequired("step", signature.step);
    io.mapRequired("verdicts", signature.verdicts);
    io.mapOptional("symptom", signature.symptom);
    io.mapOptional("traits", signature.traits);
    llvm::sort(signature.traits);
    signature.traits.erase(llvm::unique(signature.traits),
                           signature.traits.end());
  }
  static std::string validate(IO &, Signature &signature) {
    for (const std::string &trait : signature.traits)
      if (!llvm::is_contained(getAllTraits(), trait))
        return "'" + trait +
               "' is not one of the traits: " + joined(getAllTraits());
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
    io.mapRequired("signatures", issue.signatures);
  }
};

template <>
struct yaml::MappingTraits<IssueList> {
  static void mapping(IO &io, IssueList &document) {
    io.mapRequired("format", document.format);
    if (document.format > kKnownIssuesFormat)
      return io.setError(strfmt(
          "the list has format {0}, but this release reads formats up to {1}",
          document.format, kKnownIssuesFormat));
    io.mapOptional("issues", document.issues);
  }
};

bool KnownIssue::affects(StringRef version) const {
  return llvm::any_of(versions, [&](const std::string &listed) {
    return version == listed || version.starts_with(listed + ".");
  });
}

bool KnownIssue::matches(const Signature &failure) const {
  return llvm::any_of(
      signatures, [&](const Signature &own) { return own.matches(failure); });
}

bool KnownIssue::dependsOnHeap() const {
  return llvm::any_of(signatures, [](const Signature &own) {
    return llvm::is_contained(own.verdicts, Verdict::Crash) &&
           own.verdicts.size() > 1;
  });
}

std::string KnownIssues::findDefault() {
  return getCorpusDir() + "/known-issues.yaml";
}

/// What pasting and typing leave in `text` that YAML's own errors do not name.
static std::string findPastedText(StringRef text) {
  int number = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    ++number;
    StringRef code = line.split('#').first;
    if (code.trim().empty())
      continue;
    if (code.ltrim(' ').starts_with("\t"))
      return strfmt("; line {0} is indented with a tab, but YAML needs spaces",
                    number);
    if (code.contains("\xC2\xA0"))
      return strfmt("; line {0} has a no-break space", number);
    if (code.starts_with("```"))
      return strfmt("; line {0} is a Markdown fence", number);
  }
  return "";
}

Expected<KnownIssues> KnownIssues::parse(StringRef text, StringRef path) {
  std::string problem;
  auto onError = [](const llvm::SMDiagnostic &error, void *first) {
    auto &message = *static_cast<std::string *>(first);
    if (message.empty())
      message = strfmt(":{0}:{1}: {2}", error.getLineNo(),
                       error.getColumnNo() + 1, error.getMessage());
  };
  IssueList document;
  yaml::Input input(text, nullptr, onError, &problem);
  input >> document;
  if (input.error() || document.format < 1)
    return makeError(path +
                     (problem.empty()
                          ? ": a list of known issues starts with 'format: 1'"
                          : problem) +
                     findPastedText(text));
  if (input.nextDocument() && input.setCurrentDocument())
    return makeError(path + ": there is more than one YAML document");
  llvm::StringSet<> ids;
  for (const KnownIssue &issue : document.issues)
    if (!ids.insert(issue.id).second)
      return makeError(path + ": the id '" + issue.id + "' is used twice");
  return KnownIssues{path.str(), std::move(document.issues)};
}

Expected<KnownIssues> KnownIssues::load(StringRef path, int64_t maxSize) {
  Expected<Case> file = Case::load(path, maxSize);
  if (!file)
    return file.takeError();
  return parse(file->text, path);
}

static std::string resolve(StringRef list, StringRef file) {
  if (llvm::sys::path::is_absolute(file))
    return file.str();
  llvm::SmallString<128> path = llvm::sys::path::parent_path(list);
  llvm::sys::path::append(path, file);
  return path.str().str();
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

Error KnownIssues::append(StringRef path, KnownIssue issue,
                          StringRef reproducer) {
  // The id becomes a file's name.
  if (issue.id.empty() || !llvm::all_of(issue.id, [](char c) {
        return llvm::isAlnum(c) || c == '-' || c == '_';
      }))
    return makeError("an id is made of letters, digits, '-' and '_', unlike '" +
                     issue.id + "'");
  std::string text = strfmt("format: {0}\nissues:\n", kKnownIssuesFormat);
  if (llvm::sys::fs::exists(path))
    if (Error error = readFile(path).moveInto(text))
      return error;
  text = StringRef(normalizeText(text)).rtrim().str();
  Expected<KnownIssues> before = parse(text, path);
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
  issue.reproducer = "known/" + issue.id + ".mlir";
  text += "\n\n" + formatIssue(issue, indent);
  if (Expected<KnownIssues> after = parse(text, path); !after)
    return makeError("cannot add '" + issue.id +
                     "': " + toString(after.takeError()));
  if (Error error = writeFile(resolve(path, issue.reproducer), reproducer))
    return error;
  return writeFile(path, text);
}

const KnownIssue *KnownIssues::find(const Signature &failure) const {
  const KnownIssue *best = nullptr;
  size_t most = 0;
  for (const KnownIssue &issue : issues)
    for (const Signature &signature : issue.signatures)
      if (signature.matches(failure) &&
          (!best || signature.traits.size() > most)) {
        best = &issue;
        most = signature.traits.size();
      }
  return best;
}

Expected<Case> KnownIssues::loadReproducer(const KnownIssue &issue) const {
  return Case::load(resolve(path, issue.reproducer));
}

std::optional<std::string> KnownIssue::findStaleness(Sandbox &sandbox,
                                                     const Case &input) const {
  Outcome outcome = sandbox.getOptions().target->capabilities.isolatesCases
                        ? sandbox.probe(input)
                        : checkCase(sandbox, input);
  if (!isFailure(outcome.verdict) && dependsOnHeap()) {
    llvm::SaveAndRestore poisoning(sandbox.poisonFreedMemory, true);
    outcome = confirm(sandbox, input, /*numRuns=*/1).outcome;
  }
  if (!isFailure(outcome.verdict))
    return "its reproducer now gets the verdict " +
           getName(outcome.verdict).str();
  Signature signature =
      blame(sandbox, input, outcome,
            [&](const Signature &failure) { return !matches(failure); })
          .back()
          .signature;
  if (matches(signature) || dependsOnHeap())
    return std::nullopt;
  return "its reproducer now fails otherwise: " + signature.describe();
}
