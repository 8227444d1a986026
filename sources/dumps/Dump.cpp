#include "sources/dumps/Dump.h"

#include "core/Case.h"
#include "core/Files.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace forall;

static constexpr StringRef kHeaderStart = "// -----// IR Dump ",
                           kHeaderEnd = "//----- //";

bool forall::looksLikeDump(StringRef text) {
  return text.contains(kHeaderStart);
}

/// Reads what follows `kHeaderStart`. Releases of MLIR write one of
///
///   After CSE Failed (cse) ('func.func' operation: @f) //----- //
///   After CSEPass Failed: cse{options} ('func.func' operation: @f) //----- //
static Snapshot readHeader(StringRef header) {
  Snapshot snapshot;
  header = header.rsplit(kHeaderEnd).first.rtrim();
  if (size_t scope = header.rfind(" ('");
      scope != StringRef::npos &&
      header.substr(scope).contains("' operation")) {
    snapshot.anchor = header.substr(scope + 3).split('\'').first;
    header = header.take_front(scope);
  }
  auto [title, flag] = header.split(": ");
  if (flag.empty()) {
    std::tie(title, flag) = header.rsplit(" (");
    flag.consume_back(")");
  }
  snapshot.when = title.starts_with("Before")     ? Snapshot::Before
                  : title.consume_back(" Failed") ? Snapshot::AfterFailure
                                                  : Snapshot::After;
  size_t brace = flag.find('{');
  snapshot.options = flag.substr(brace);
  // Some passes have no flag.
  snapshot.pass =
      flag.empty() ? title.split(' ').second : flag.substr(0, brace);
  return snapshot;
}

static bool isAliasLetter(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || c == '.';
}

/// Attributes of unknown dialects are kept as text, in which an alias would
/// lose its meaning.
static std::string expandAliases(StringRef line,
                                 const llvm::StringMap<std::string> &aliases) {
  if (aliases.empty())
    return line.str();
  std::string result;
  for (size_t at = 0; (at = line.find_first_of("#!\"")) != StringRef::npos;) {
    size_t end = at + 1;
    if (line[at] == '"') {
      for (; end < line.size() && line[end] != '"'; ++end)
        end += line[end] == '\\';
      ++end;
    } else {
      end += line.substr(end).take_while(isAliasLetter).size();
    }
    auto alias = aliases.find(line.slice(at, end));
    result += line.take_front(at);
    result += alias == aliases.end() || line.substr(end).starts_with("<")
                  ? line.slice(at, end)
                  : StringRef(alias->second);
    line = line.substr(end);
  }
  return result + line.str();
}

/// The name of the op that starts on `line`, if one with a region does.
static StringRef findOpName(StringRef line) {
  bool isGeneric = line.consume_front("\"");
  StringRef name = line.take_while(isAliasLetter),
            rest = line.drop_front(name.size());
  if (name == "module" && rest.starts_with(" "))
    return "builtin.module";
  return name.contains('.') && rest.starts_with(isGeneric ? "\"(" : " ") ? name
                                                                         : "";
}

/// Takes the op out of `body`, and adds the other lines to `log`. A printed op
/// indents all its lines but the first, the labels and those that close it.
static void readBody(StringRef body, Snapshot &snapshot, std::string &log) {
  llvm::StringMap<std::string> aliases;
  bool isOpen = false, isInResources = false;
  for (StringRef line : llvm::split(body, '\n')) {
    auto [name, value] = line.split(" = ");
    bool isAlias = (name.starts_with("#") || name.starts_with("!")) &&
                   !value.empty() && !name.contains(' ');
    if (isOpen && (line.starts_with(" ") || line.starts_with("^") ||
                   line.starts_with("}"))) {
      snapshot.text += expandAliases(line, aliases) + "\n";
      isOpen = !line.starts_with("}") || line.rtrim().ends_with("{");
    } else if (isInResources || line.starts_with("{-#")) {
      snapshot.text += line.str() + "\n";
      isInResources = !line.starts_with("#-}");
    } else if (isAlias && value.starts_with("loc(")) {
      // Locations may be defined after their use.
      aliases[name] = "unknown";
    } else if (isAlias && snapshot.op.empty()) {
      std::string expanded = expandAliases(value, aliases);
      aliases[name] = std::move(expanded);
    } else if (snapshot.op.empty() && !findOpName(line).empty()) {
      snapshot.op = findOpName(line);
      snapshot.text = expandAliases(line, aliases) + "\n";
      isOpen = line.rtrim().ends_with("{");
    } else if (!line.trim().empty()) {
      log += line.str() + "\n";
    }
  }
  if (StringRef(snapshot.text).contains("loc(#"))
    snapshot.text = expandAliases(snapshot.text, aliases);
  if (snapshot.anchor.empty())
    snapshot.anchor = snapshot.op;
  if (snapshot.op.empty() || isOpen)
    snapshot.problem = "its IR is cut short";
  else if (StringRef(snapshot.text).contains("{...}"))
    snapshot.problem = "its IR has no regions; drop --mlir-print-skip-regions";
}

Dump forall::splitDump(StringRef text, StringRef file) {
  Dump dump;
  SmallVector<StringRef> parts;
  text.split(parts, kHeaderStart);
  dump.log = parts.front();
  int line = 1 + int(parts.front().count('\n'));
  for (StringRef part : llvm::drop_begin(parts)) {
    auto [header, body] = part.split('\n');
    Snapshot &snapshot = dump.snapshots.emplace_back(readHeader(header));
    snapshot.file = file;
    snapshot.line = line;
    readBody(body, snapshot, dump.log);
    line += int(part.count('\n'));
  }
  return dump;
}

Snapshot forall::makeFirstSnapshot(StringRef text, StringRef file) {
  Snapshot snapshot{.file = file.str()};
  std::string unused;
  readBody(text, snapshot, unused);
  return snapshot;
}

namespace {
/// In a tree, each op has a folder. The name of a file starts with a count for
/// each op from the outermost to its own: how often that one has been printed.
struct TreeFile {
  std::string path;
  /// For each level, the count and then the folder of the next.
  std::vector<std::pair<uint64_t, std::string>> order;

  TreeFile(std::string file) : path(std::move(file)) {
    StringRef name = llvm::sys::path::filename(path);
    for (uint64_t count = 0; !name.consumeInteger(10, count);) {
      order.emplace_back(count, "");
      if (!name.consume_front("_"))
        break;
    }
    StringRef folder = llvm::sys::path::parent_path(path);
    for (size_t level = order.size(); level-- > 1;) {
      order[level - 1].second = llvm::sys::path::filename(folder);
      folder = llvm::sys::path::parent_path(folder);
    }
  }
};
} // namespace

Expected<Dump> forall::loadDumpFolder(StringRef path, int64_t maxBytes) {
  std::vector<TreeFile> files;
  std::error_code code;
  for (llvm::sys::fs::recursive_directory_iterator entry(path, code), end;
       !code && entry != end; entry.increment(code))
    if (llvm::sys::fs::is_regular_file(entry->path()))
      files.emplace_back(entry->path());
  if (code)
    return makeError("cannot read " + path + ": " + code.message());
  llvm::sort(files, [](const TreeFile &lhs, const TreeFile &rhs) {
    return lhs.order != rhs.order
               ? lhs.order < rhs.order
               : StringRef(lhs.path).compare_numeric(rhs.path) < 0;
  });
  Dump whole;
  int64_t size = 0;
  for (const TreeFile &file : files) {
    Expected<Case> text = Case::load(file.path, maxBytes);
    if (!text)
      return text.takeError();
    if ((size += int64_t(text->text.size())) > maxBytes)
      return makeError(strfmt(
          "{0} is larger than the limit of {1} bytes; see --max-file-size",
          path, maxBytes));
    Dump part = splitDump(text->text, file.path);
    llvm::move(part.snapshots, std::back_inserter(whole.snapshots));
    whole.log += part.log;
  }
  return whole;
}
