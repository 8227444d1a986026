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

/// The op at which the failure shows, and those that its diagnostic points to
/// in the case.
static SmallVector<StringRef> listBlamedOps(const Finding &finding) {
  const Outcome &outcome = finding.outcome;
  StringRef op = outcome.is<Broke>() ? outcome.as<Broke>().op
                                     : outcome.as<Miscompiled>().op;
  if (op == "tensor.parallel_insert_slice")
    return {op};
  SmallVector<StringRef> names = {op}, lines = listLines(finding, "case.mlir");
  for (const Remark &remark :
       llvm::concat<const Remark>(ArrayRef(outcome.message), outcome.notes))
    if (remark.file == "case.mlir" && remark.line > 0 &&
        size_t(remark.line) <= lines.size() &&
        (op.empty() || &remark != &outcome.message))
      names.push_back(findOpName(lines[remark.line - 1]));
  return names;
}

/// The op that each trait is about, which is to blame if the diagnostic is
/// mute.
static SmallVector<StringRef> listSuspectOps(const Finding &finding) {
  static constexpr std::pair<StringRef, StringRef> kSuspects[] = {
      {"index", "linalg.index"},
      {"tiled-reduction", "linalg.fill"},
      {"strided-slice", "tensor.extract_slice"},
      {"compound-map", "tensor.extract_slice"},
      {"unpack", "tensor.extract_slice"},
      {"unsigned", "linalg.matmul"},
      {"zero-trip", "scf.for"},
      {"zero-trip", "affine.for"}};
  SmallVector<StringRef> names;
  for (const Signature &signature : ArrayRef(finding.signatures).take_front())
    for (auto [trait, name] : kSuspects)
      if (llvm::is_contained(signature.traits, trait))
        names.push_back(name);
  return names;
}

namespace {
struct ValueName {
  StringRef name;
  bool isDefinition;
};
} // namespace

static SmallVector<ValueName> listValueNames(StringRef line) {
  line = line.trim();
  // Up to here, a line only introduces names.
  size_t header = line.starts_with("%") || line.starts_with("scf.parallel")
                      ? line.find(" = ")
                      : 0;
  if (line.contains("scf.forall ("))
    header = line.find(')');
  if (line.starts_with("^") || line.contains("func.func"))
    header = line.size();
  SmallVector<ValueName> names;
  for (size_t at = line.find('%'); at != StringRef::npos;
       at = line.find('%', at + 1)) {
    StringRef name = line.drop_front(at + 1).take_while(
        [](char c) { return llvm::isAlnum(c) || c == '_'; });
    names.push_back(
        {name, at < header ||
                   line.drop_front(at + 1 + name.size()).starts_with(" = ")});
  }
  return names;
}

/// Whether two lines that differ at most in names use other values. `renamed`
/// has the new name of each old one so far, and gets those that they define.
static bool usesOtherValues(StringRef old, StringRef now,
                            llvm::StringMap<StringRef> &renamed) {
  bool differs = false;
  for (auto [from, to] : llvm::zip(listValueNames(old), listValueNames(now))) {
    if (from.isDefinition)
      renamed[from.name] = to.name;
    else
      differs |= renamed.lookup(from.name) != to.name;
  }
  return differs;
}

std::vector<DiffLine> forall::diffFinding(const Finding &finding) {
  // The algorithm takes memory by the square of the length.
  constexpr size_t kMostLines = 2000;
  SmallVector<StringRef> before = listLines(finding, "before.mlir"),
                         after = listLines(finding, "after.mlir");
  llvm::erase_if(before, [](StringRef line) { return line.starts_with("//"); });
  // IR that does not verify is printed in generic form, and then all lines
  // differ.
  bool isGeneric = !after.empty() && after.front().starts_with("\"");
  if (isGeneric && !before.empty() && !before.front().starts_with("\""))
    before.clear();
  if ((before.empty() && !isGeneric) || after.empty() ||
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
  SmallVector<size_t> rewired;
  llvm::StringMap<StringRef> renamed;
  size_t nextOld = 0, nextNew = 0;
  for (auto [old, now] : same) {
    for (; nextOld < old; ++nextOld) {
      for (ValueName value : listValueNames(before[nextOld]))
        if (value.isDefinition)
          renamed[value.name] = value.name;
      diff.push_back({'-', before[nextOld].str()});
    }
    while (nextNew < now)
      diff.push_back({'+', after[nextNew++].str()});
    if (now == after.size())
      break;
    bool isRewired = usesOtherValues(before[old], after[now], renamed);
    if (isRewired) {
      diff.push_back({'-', before[old].str()});
      if (findOpName(after[now]).contains('.'))
        rewired.push_back(diff.size());
    }
    diff.push_back({isRewired ? '+' : ' ', after[now].str()});
    std::tie(nextOld, nextNew) = std::pair(old + 1, now + 1);
  }

  auto hasBlame = [&] {
    return llvm::any_of(diff, std::mem_fn(&DiffLine::isBlamed));
  };
  // An op of that name which the step has left alone is the lesser suspect.
  for (const auto &names : {listBlamedOps(finding), listSuspectOps(finding)})
    for (char sign : {'+', ' '})
      if (!hasBlame())
        for (DiffLine &line : diff)
          line.isBlamed = line.sign == sign && !findOpName(line.text).empty() &&
                          llvm::is_contained(names, findOpName(line.text));
  if (!hasBlame())
    for (size_t place : rewired)
      diff[place].isBlamed = diff[place].isGuess = true;
  return diff;
}

std::vector<StringRef> forall::listWrongLines(ArrayRef<DiffLine> diff) {
  constexpr size_t kMostShown = 5;
  // That an op has other operands is too little to rule out the new ops.
  bool hasBlame = llvm::any_of(diff, [](const DiffLine &line) {
    return line.isBlamed && !line.isGuess;
  });
  std::vector<StringRef> lines;
  for (const DiffLine &line : diff)
    if (StringRef text = StringRef(line.text).trim();
        lines.size() < kMostShown && !llvm::is_contained(lines, text) &&
        (hasBlame ? line.isBlamed
                  : line.sign == '+' && !text.contains("arith.constant") &&
                        findOpName(text).contains('.') && text.contains(' ')))
      lines.push_back(text);
  return lines;
}
