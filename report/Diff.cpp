#include "report/Diff.h"

#include "llvm/Transforms/Utils/LongestCommonSequence.h"

using namespace forall;

std::string forall::replaceValueNames(StringRef line, StringRef name) {
  auto parts = llvm::to_vector(llvm::split(line.trim(), '%'));
  for (StringRef &part : llvm::drop_begin(parts))
    part = part.drop_while(
        [](char c) { return llvm::isAlnum(c) || c == '_' || c == '#'; });
  return llvm::join(parts, name);
}

static SmallVector<StringRef> listLines(const Finding &finding,
                                        const char *file) {
  SmallVector<StringRef> lines;
  if (auto text = finding.files.find(file); text != finding.files.end())
    StringRef(text->second).rtrim().split(lines, '\n');
  return lines;
}

/// The name of the op on `line`.
static StringRef findOpName(StringRef line) {
  line = line.trim();
  if (line.starts_with("%"))
    line = line.split("= ").second;
  return line.ltrim('"').take_while(
      [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; });
}

/// The ops that the diagnostic quotes, or points to in the case.
static SmallVector<StringRef> listBlamedOps(const Finding &finding) {
  SmallVector<StringRef> names, lines = listLines(finding, "case.mlir");
  for (const Remark &remark : llvm::concat<const Remark>(
           ArrayRef(finding.outcome.message), finding.outcome.notes))
    if (StringRef quoted =
            StringRef(remark.text).split('\'').second.split('\'').first;
        quoted.contains('.'))
      names.push_back(quoted);
    else if (remark.file == "case.mlir" && remark.line > 0 &&
             size_t(remark.line) <= lines.size())
      names.push_back(findOpName(lines[remark.line - 1]));
  // A race between iterations is at their parallel inserts.
  if (StringRef(finding.outcome.message.text)
          .starts_with("race on shared output"))
    return {"tensor.parallel_insert_slice"};
  return names;
}

std::vector<DiffLine> forall::diffFinding(const Finding &finding) {
  // The algorithm takes memory by the square of the length.
  constexpr size_t kMostLines = 2000;
  SmallVector<StringRef> before = listLines(finding, "before.mlir"),
                         after = listLines(finding, "after.mlir");
  llvm::erase_if(before, [](StringRef line) { return line.starts_with("//"); });
  if (before.empty() || after.empty() ||
      before.size() + after.size() > kMostLines)
    return {};
  auto number = [](ArrayRef<StringRef> lines) {
    std::vector<std::pair<size_t, std::string>> numbered;
    for (auto [place, line] : llvm::enumerate(lines))
      numbered.emplace_back(place, replaceValueNames(line, "%"));
    return numbered;
  };
  std::map<size_t, size_t> same = {{before.size(), after.size()}};
  llvm::longestCommonSequence<size_t, std::string>(
      ArrayRef(number(before)), ArrayRef(number(after)),
      std::equal_to<std::string>(),
      [&](size_t old, size_t now) { same[old] = now; });

  std::vector<DiffLine> diff;
  size_t nextOld = 0, nextNew = 0;
  for (auto [old, now] : same) {
    while (nextOld < old)
      diff.push_back({'-', before[nextOld++].str()});
    while (nextNew < now)
      diff.push_back({'+', after[nextNew++].str()});
    if (now < after.size())
      diff.push_back({' ', after[now].str()});
    std::tie(nextOld, nextNew) = std::pair(old + 1, now + 1);
  }
  // An op of that name which the step has left alone is the lesser suspect.
  SmallVector<StringRef> blamed = listBlamedOps(finding);
  for (char sign : {'+', ' '})
    if (llvm::none_of(diff, std::mem_fn(&DiffLine::isBlamed)))
      for (DiffLine &line : diff)
        line.isBlamed = line.sign == sign && !findOpName(line.text).empty() &&
                        llvm::is_contained(blamed, findOpName(line.text));
  return diff;
}

std::vector<StringRef> forall::listWrongLines(ArrayRef<DiffLine> diff) {
  constexpr size_t kMostShown = 12;
  bool hasBlame = llvm::any_of(diff, std::mem_fn(&DiffLine::isBlamed));
  std::vector<StringRef> lines;
  for (const DiffLine &line : diff)
    if (lines.size() < kMostShown &&
        (hasBlame ? line.isBlamed
                  : line.sign == '+' &&
                        !StringRef(line.text).contains("arith.constant") &&
                        findOpName(line.text).contains('.')))
      lines.push_back(StringRef(line.text).trim());
  return lines;
}
