// What the blamed step of a finding did to the IR.

#ifndef FORALL_REPORT_DIFF_H
#define FORALL_REPORT_DIFF_H

#include "triage/Finding.h"

namespace forall {

struct DiffLine {
  /// As in a patch: ' ', '-' or '+'.
  char sign = ' ';
  std::string text;
  /// Whether it is a line of the output that is likely to be at fault.
  bool isBlamed = false;
  /// Whether it is blamed only because its operands have changed.
  bool isGuess = false;
};

/// From `before.mlir` to `after.mlir`. Lines are the same if they differ only
/// in indentation and in what the same values are called. Empty without both
/// files.
std::vector<DiffLine> diffFinding(const Finding &finding);

/// The few lines of the output to look at: those that are blamed, or else the
/// first that the step has written.
std::vector<StringRef> listWrongLines(ArrayRef<DiffLine> diff);

/// `line` with `name` in the place of each name of a value.
std::string replaceValueNames(StringRef line, StringRef name);

} // namespace forall

#endif // FORALL_REPORT_DIFF_H
