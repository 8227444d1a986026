// A case is a program and a list of steps: one MLIR file with a payload, a few
// comment lines, and a schedule or a pass pipeline.

#ifndef FORALL_CORE_CASE_H
#define FORALL_CORE_CASE_H

#include "core/Outcome.h"
#include "core/RawTensor.h"

namespace forall {

/// The newest version of the case format. A file without a FORMAT line is 1.
constexpr int kCaseFormat = 1;

constexpr int64_t kMaxFileSize = 64 << 20;

/// The program that applies the steps of a case.
enum class Driver : uint8_t {
  /// An `*-opt` tool, or the linked MLIR.
  Opt,
  /// iree-compile. The case is a model, and the steps are all the passes that
  /// run under its flags.
  Compiler,
  Last = Compiler,
};
constexpr llvm::StringLiteral kIreeCompile = "iree-compile";

/// What the comment lines of a case say.
struct Directives {
  /// One entry per argument: a shape, a scalar's value, or "_" for "choose".
  std::optional<std::vector<std::string>> args;
  /// The verdicts that a replay accepts.
  std::vector<Verdict> expect;
  /// Whether there is a FORMAT line, as in every case that this tool writes.
  bool hasFormat = false;
};

struct Case {
  /// The file name that diagnostics show.
  std::string name;
  std::string text;
  /// Its place in a file that has several sections, from 1, and otherwise 0.
  int section = 0;
  /// The line of the file that `text` starts on.
  int line = 1;
  /// If set, its steps are these passes, and not the schedule in `text`.
  std::string pipeline;
  /// Flags for the compiler that are no passes, such as the GPU to compile for.
  std::vector<std::string> flags;
  /// The line of the file with the RUN line that `pipeline` is from, or 0.
  int runLine = 0;
  /// Set if that RUN line cannot be followed: why not.
  std::string obstacle;
  /// Whether an external compiler gets `text` as it is. Otherwise `text` is in
  /// the spelling of the linked MLIR, and is translated for the compiler.
  bool isAsWritten = false;
  /// Whether empty tensors get contents, if an output is computed from them.
  bool assumesContents = false;
  /// Whether `text` is what some compiler has printed, in generic form.
  bool isPrinted = false;
  /// Whether it cannot be run, or only slowly, and so is to show only a crash
  /// or invalid IR.
  bool isOnlyCompiled = false;
  /// If set, the arguments of the first run.
  GivenInputs inputs;
  Driver driver = Driver::Opt;
  FORALL_FIELDS(driver, name, text, section, line, pipeline, flags, runLine,
                obstacle, isAsWritten, assumesContents, isPrinted,
                isOnlyCompiled, inputs)

  bool operator==(const Case &) const = default;

  /// Reads `path`, or standard input for "-", and undoes what editors do to
  /// text: byte order marks, UTF-16 and other line endings. Bytecode stays as
  /// it is.
  static Expected<Case> load(StringRef path, int64_t maxSize = kMaxFileSize);

  /// The parts between `// -----` lines. One with nothing but comments, or
  /// with only the schedule of the one before, is joined to its neighbour.
  std::vector<Case> split() const;

  /// Such as "a.mlir", or "a.mlir#2" for a section.
  std::string getLabel() const;

  Expected<Directives> parseDirectives() const;

  /// The entries of its ARGS line, if it has one that can be read.
  std::vector<std::string> getArgs() const;

  /// Whether it has an `expected-error` comment.
  bool expectsErrors() const {
    return StringRef(text).contains("expected-error");
  }
  /// Whether such a comment announces the error `message`.
  bool expectsError(StringRef message) const;

  /// The text without any `// KEY:` line for one of `keys`.
  std::string withoutDirectives(ArrayRef<StringRef> keys) const;
};

inline bool isBytecode(StringRef bytes) { return bytes.starts_with("ML\xefR"); }

/// `bytes` as UTF-8 with LF line endings and no byte order mark.
std::string normalizeText(std::string bytes);

} // namespace forall

#endif // FORALL_CORE_CASE_H
