// A case is one MLIR file: a payload, a schedule and a few comment lines.

#ifndef FORALL_CORE_CASE_H
#define FORALL_CORE_CASE_H

#include "core/Verdict.h"

namespace forall {

/// The newest version of the case format. A file without a FORMAT line is 1.
constexpr int kCaseFormat = 1;

/// What the comment lines of a case say.
struct Directives {
  /// One entry per argument: a shape, a scalar's value, or "_" for "choose".
  std::optional<std::vector<std::string>> args;
  /// The verdicts that a replay accepts.
  std::vector<Verdict> expect;
};

struct Case {
  /// The file name that diagnostics show.
  std::string name;
  std::string text;

  /// Reads `path`, or standard input for "-", and undoes what editors do to
  /// text: byte order marks, UTF-16 and other line endings.
  static Expected<Case> load(StringRef path);

  Expected<Directives> parseDirectives() const;

  /// The text without any `// KEY:` line for one of `keys`.
  std::string withoutDirectives(ArrayRef<StringRef> keys) const;
};

/// `bytes` as UTF-8 with LF line endings and no byte order mark.
std::string normalizeText(std::string bytes);

} // namespace forall

#endif // FORALL_CORE_CASE_H
