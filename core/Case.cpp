#include "core/Case.h"

#include "core/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Regex.h"

using namespace forall;

std::string forall::normalizeText(std::string bytes) {
  ArrayRef<char> raw(bytes.data(), bytes.size());
  std::string converted;
  if (llvm::hasUTF16ByteOrderMark(raw) &&
      llvm::convertUTF16ToUTF8String(raw, converted))
    bytes = std::move(converted);
  StringRef rest = bytes;
  rest.consume_front("\xEF\xBB\xBF");
  std::string text;
  text.reserve(rest.size());
  for (size_t i = 0; i < rest.size(); ++i) {
    if (rest[i] != '\r')
      text += rest[i];
    else if (!rest.substr(i).starts_with("\r\n"))
      text += '\n';
  }
  return text;
}

Expected<Case> Case::load(StringRef path, int64_t maxSize) {
  Case file{path == "-" ? "<stdin>" : path.str()};
  if (Error error = readFile(path, size_t(maxSize) + 1).moveInto(file.text))
    return error;
  if (file.text.size() > size_t(maxSize))
    return makeError(
        strfmt("{0} is larger than the limit of {1} bytes; see --max-file-size",
               file.name, maxSize));
  constexpr std::pair<StringRef, StringRef> kPackers[] = {
      {"\x1f\x8b", "gzip"},
      {"\x28\xb5\x2f\xfd", "zstd"},
      {"\xfd\x37zXZ", "xz"},
      {"BZh9", "bzip2"},
      {"PK\x03\x04", "zip"}};
  for (auto [start, packer] : kPackers)
    if (file.text.starts_with(start))
      return makeError(
          file.name + " is compressed with " + packer +
          ", and so is neither MLIR bytecode nor text; unpack it first");
  if (!isBytecode(file.text))
    file.text = normalizeText(std::move(file.text));
  return file;
}

std::string Case::getLabel() const {
  return section ? strfmt("{0}#{1}", name, section) : name;
}

/// The marker also starts the headers of `--mlir-print-ir-after-all`. A longer
/// row of dashes is a comment.
static bool isSectionMarker(StringRef line) {
  return line.consume_front("// -----") && !line.starts_with("-");
}

/// The marker that a RUN line in `text` gives its tool, or nothing.
static std::optional<StringRef> findOwnMarker(StringRef text) {
  static const llvm::Regex flag("RUN:.*-(split-input-file=|input-split-marker[="
                                " ])(\"([^\"]+)\"|'([^']+)'|([^ \"']+))",
                                llvm::Regex::Newline);
  SmallVector<StringRef> parts;
  if (!text.contains("RUN:") ||
      !(text.contains("split-input-file=") ||
        text.contains("input-split-marker")) ||
      !flag.match(text, &parts))
    return std::nullopt;
  return *llvm::find_if_not(ArrayRef(parts).drop_front(3),
                            std::mem_fn(&StringRef::empty));
}

std::vector<Case> Case::split() const {
  struct Part {
    const char *start;
    int line;
    bool hasCode = false, hasFunction = false, hasSchedule = false;
  };
  std::vector<Part> parts = {{text.data(), line}};
  int number = line;
  std::optional<StringRef> marker = findOwnMarker(text);
  for (StringRef whole : llvm::split(text, '\n')) {
    StringRef code = whole.trim();
    if ((marker ? code.starts_with(*marker) : isSectionMarker(code)) &&
        parts.back().hasCode)
      parts.push_back({whole.begin(), number});
    ++number;
    code = code.split("//").first;
    parts.back().hasCode |= !code.empty();
    parts.back().hasFunction |=
        code.contains("func.func") || code.contains("util.func");
    parts.back().hasSchedule |= code.contains("__transform_main");
  }
  std::vector<Case> sections;
  for (auto [i, part] : llvm::enumerate(parts)) {
    if (i == 0 || (part.hasCode && (part.hasFunction || !part.hasSchedule ||
                                    parts[i - 1].hasSchedule)))
      sections.push_back(
          {name, "", int(sections.size() + 1), part.line, pipeline});
    sections.back().text.append(part.start, i + 1 < parts.size()
                                                ? parts[i + 1].start
                                                : text.data() + text.size());
  }
  if (sections.size() == 1)
    sections.front().section = 0;
  return sections;
}

/// The text after `// KEY:`, in any case and spacing, if `line` is that.
static std::optional<StringRef> matchDirective(StringRef line, StringRef key) {
  line = line.ltrim();
  if (!line.starts_with("//"))
    return std::nullopt;
  line = line.ltrim('/').ltrim();
  if (!line.consume_front_insensitive(key))
    return std::nullopt;
  line = line.ltrim();
  if (!line.consume_front(":"))
    return std::nullopt;
  return line.split("//").first.trim();
}

static std::vector<std::string> splitArgs(StringRef list) {
  std::vector<std::string> items;
  if (list.empty())
    return items;
  for (StringRef item : llvm::split(list.rtrim(','), ','))
    items.push_back(item.trim().lower());
  return items;
}

static Error parseExpect(StringRef list, std::vector<Verdict> &verdicts) {
  SmallVector<StringRef> names;
  llvm::SplitString(list, names, ", \t");
  if (names.empty())
    return makeError("EXPECT names no verdict");
  for (StringRef name : names) {
    std::optional<Verdict> verdict = parseName<Verdict>(name);
    if (!verdict)
      return makeError("EXPECT names '" + name + "', which is not one of: " +
                       joinNames(llvm::enum_seq_inclusive(
                           Verdict::Pass, Verdict::Last,
                           llvm::force_iteration_on_noniterable_enum)));
    verdicts.push_back(*verdict);
  }
  return Error::success();
}

static Error parseLine(StringRef line, Directives &directives) {
  if (!line.contains('/'))
    return Error::success();
  if (std::optional<StringRef> list = matchDirective(line, "ARGS")) {
    if (directives.args)
      return makeError("there is more than one ARGS line; to give each "
                       "function its own, put `// -----` between them");
    directives.args = splitArgs(*list);
  }
  if (std::optional<StringRef> list = matchDirective(line, "EXPECT"))
    return parseExpect(*list, directives.expect);
  int format = 0;
  std::optional<StringRef> value = matchDirective(line, "FORMAT");
  directives.hasFormat |= value && llvm::to_integer(*value, format);
  if (format > kCaseFormat)
    return makeError(strfmt("the case has format {0}, but this release "
                            "reads formats up to {1}",
                            format, kCaseFormat));
  return Error::success();
}

Expected<Directives> Case::parseDirectives() const {
  Directives directives;
  int number = line - 1;
  for (StringRef next : llvm::split(text, '\n')) {
    ++number;
    if (Error error = parseLine(next, directives))
      return makeError("line " + Twine(number) + ": " +
                       toString(std::move(error)));
  }
  return directives;
}

bool Case::expectsError(StringRef message) const {
  for (StringRef rest : llvm::drop_begin(llvm::split(text, "expected-error"))) {
    // With `-re`, what follows the first plain words is a regular expression.
    StringRef words = rest.split('\n').first.split("{{").second;
    words = rest.starts_with("-re") ? words.split("{{").first.rsplit("}}").first
                                    : words.rsplit("}}").first;
    if (rest.split('\n').first.contains("{{") &&
        message.contains(words.split("\\n").first))
      return true;
  }
  return false;
}

std::string Case::withoutDirectives(ArrayRef<StringRef> keys) const {
  std::string kept;
  for (StringRef line : llvm::split(StringRef(text).rtrim('\n'), '\n'))
    if (llvm::none_of(keys, [&](StringRef key) {
          return matchDirective(line, key).has_value();
        }))
      kept += line.str() + "\n";
  return kept;
}

std::vector<std::string> Case::getArgs() const {
  return llvm::expectedToOptional(parseDirectives())
      .value_or(Directives())
      .args.value_or(std::vector<std::string>());
}
