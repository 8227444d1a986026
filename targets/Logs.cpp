#include "targets/Logs.h"

#include "llvm/Support/Regex.h"

using namespace forall;

static constexpr std::pair<Sign, StringRef> kSigns[] = {
    {Sign::UnknownFlag, "Unknown command line argument"},
    {Sign::BadPass, "registered pass"},
    {Sign::BadPass, "Pass-Options-Parser"},
    {Sign::BadPass, "failed to add"},
    {Sign::UnknownPass, "unknown pass or pass pipeline"},
    {Sign::MisplacedPass, "unknown pass or pass pipeline"},
    {Sign::MisplacedPass, "failed to add pass or pass pipeline"},
    {Sign::MisplacedPass, "unable to schedule pass"},
    {Sign::MisplacedPass, "trying to schedule"},
    {Sign::PassFailed, "pass pipeline failed"},
    {Sign::UseBeforeDef, "does not dominate this use"},
    {Sign::BrokenUse, "does not dominate this use"},
    {Sign::BrokenUse, "null operand found"},
    {Sign::BrokenUse, "defined outside the region"},
    {Sign::FreedValue, "<<UNKNOWN SSA VALUE>>"},
    {Sign::UnexpectedCharacter, "unexpected character"},
    {Sign::UnregisteredDialect, "unregistered dialect"},
    {Sign::Crashed, "Stack dump"},
    {Sign::Crashed, "Segmentation fault"},
    {Sign::Crashed, "Bus error"},
    {Sign::Crashed, "Illegal instruction"},
    {Sign::Crashed, "Floating point exception"},
    {Sign::Crashed, "Aborted"},
    {Sign::Crashed, "core dumped"},
    {Sign::Crashed, "LLVM ERROR"},
    {Sign::Crashed, "Assertion `"},
    {Sign::Crashed, "UNREACHABLE executed"},
    {Sign::Crashed, "Sanitizer:"},
    {Sign::Crashed, "terminate called"},
    {Sign::Stopped, "SIGKILL"},
    {Sign::Stopped, "Killed"},
    {Sign::Stopped, "Terminated"},
    {Sign::Stopped, "The operation was canceled"},
    {Sign::OutOfMemory, "bad_alloc"},
    {Sign::OutOfMemory, "out of memory"},
    {Sign::CommandFailed, "Process completed with exit code"},
    {Sign::CommandFailed, "Job failed"},
    {Sign::CommandFailed, ": *** "},
    {Sign::CommandFailed, "ninja: build stopped"},
    {Sign::CommandFailed, "non-zero exit status"},
    {Sign::CommandFailed, "died with <Signals."},
    {Sign::CommandFailed, "command failed with exit status"},
    {Sign::CallFailed, "invoking function"},
    {Sign::CallDoesNotFit, "mismatch"},
    {Sign::ResultDiffers, "[FAILED]"}};

/// Complaints that each op words in its own way, and what they come to.
static constexpr std::pair<StringRef, StringRef> kComplaints[] = {
    {"does not dominate", kUseBeforeDef},
    {"null operand", kFreedIR},
    {" rank ", kWrongRank},
    {"offset values", kWrongRank},
    {"type mismatch between", "wrong type"},
    {"type of return operand", "wrong type"},
    {"to match type of corresponding result", "wrong type"},
    {"has shape's dimension", "wrong shape"},
    {"result less than 0", "wrong shape"},
    {"dimensions", "wrong shape"},
    {"size mismatch", "wrong shape"},
    {"static value of", "wrong shape"}};

bool forall::shows(StringRef words, Sign sign) {
  return llvm::any_of(kSigns, [&](const auto &row) {
    return row.first == sign && words.contains(row.second);
  });
}

std::string forall::normalizeComplaint(StringRef complaint) {
  for (auto [words, meaning] : kComplaints)
    if (complaint.contains(words))
      return meaning.str();
  static const llvm::Regex varying(
      "^'[^']*' op |\\('[^']*'\\)|\\([^()']*\\)| '[^']*'|[a-z]+<[^ "
      "]*>|#?[0-9]+| in function .*");
  std::string text = complaint.split('\n').first.str();
  while (varying.match(text))
    text = varying.sub("", text);
  SmallVector<StringRef> words;
  llvm::SplitString(text, words, " ");
  return joined(words, " ");
}

StringRef forall::findComplainingOp(StringRef message) {
  auto [op, rest] = message.split("' op ");
  return !rest.empty() && op.consume_front("'") ? op : "";
}

StringRef forall::findUnknownFlag(StringRef text) {
  return text.split("argument ").second.split(".  Try").first.split('\n').first;
}

StringRef forall::findDumpedPipeline(StringRef log) {
  StringRef rest = log.split(" passes:\n").second;
  return rest.take_front(rest.rfind(')') + 1);
}

static std::string findAssertion(StringRef text) {
  if (StringRef rest = text.split("Assertion `").second.split('\n').first;
      rest.contains("' failed"))
    return rest.rsplit("' failed").first.str();
  auto [before, after] = text.split("UNREACHABLE executed");
  if (after.empty())
    return "";
  before = before.rtrim();
  return "unreachable: " + before.substr(before.rfind('\n') + 1).str();
}

/// The diagnostic on `line`, if it has one of `severity`.
static std::optional<Remark> readDiagnostic(StringRef line,
                                            StringRef severity) {
  auto [place, text] = line.split(severity);
  if (text.empty())
    return std::nullopt;
  Remark remark{text.str()};
  auto [rest, column] = place.rsplit(':');
  auto [file, row] = rest.rsplit(':');
  // Other places are in the file that we wrote, which users never see.
  if (!file.contains(kToolInput) && llvm::to_integer(column, remark.column) &&
      llvm::to_integer(row, remark.line))
    remark.file = file;
  return remark;
}

Log Log::read(StringRef text) {
  static const llvm::Regex frame("^ *#?[0-9]+ .*0x[0-9a-f]+ ([^(]+ )?"
                                 "((mlir|llvm)::[^(<[]+)");
  Log log{.assertion = findAssertion(text)};
  bool isInError = false;
  SmallVector<StringRef> parts;
  for (StringRef line : llvm::split(text, '\n')) {
    std::optional<Remark> remark;
    if ((remark = readDiagnostic(line, ": error: "))) {
      log.errors.push_back({*remark});
      isInError = true;
    } else if ((remark = readDiagnostic(line, ": note: "))) {
      if (isInError)
        log.errors.back().push_back(*remark);
    } else if ((remark = readDiagnostic(line, ": warning: "))) {
      log.warnings.push_back(remark->text);
      isInError = false;
    } else if ((remark = readDiagnostic(line, ": remark: "))) {
      log.remarks.push_back(*remark);
      isInError = false;
    } else if (line.consume_front(kNamedFrame)) {
      // The first frames are those that print the stack.
      if (!line.starts_with("llvm::sys::") && line != "SignalHandler")
        log.frames.push_back(line.str());
    } else if (line.contains(" 0x") &&
               frame.match(line.take_front(400), &parts) &&
               !parts[2].starts_with("llvm::sys::")) {
      log.frames.push_back(parts[2].str());
    }
  }
  return log;
}

bool Log::hasError(Sign sign) const {
  return llvm::any_of(errors, [&](const Diagnostic &error) {
    return shows(error.front().text, sign);
  });
}

bool Log::hasError(StringRef words) const {
  return llvm::any_of(errors, [&](const Diagnostic &error) {
    return StringRef(error.front().text).contains(words);
  });
}

Outcome Log::toOutcome(Outcome::Kind kind, StringRef fallback) const {
  Outcome outcome =
      Outcome::of(std::move(kind), !errors.empty()    ? errors.front().front()
                                   : !remarks.empty() ? remarks.front()
                                                      : Remark{fallback.str()});
  if (!errors.empty())
    outcome.notes.assign(errors.front().begin() + 1, errors.front().end());
  return outcome;
}

Outcome Log::toInvalidIR() const {
  StringRef complaint = getFirstError();
  return toOutcome(Broke{shows(complaint, Sign::UseBeforeDef)
                             ? Breakage::UseBeforeDef
                             : Breakage::InvalidIR,
                         findComplainingOp(complaint).str(), complaint.str()},
                   "the IR does not verify")
      .at(Stage::Verify);
}

Outcome Log::toUnreadable(StringRef fallback) const {
  // The linked MLIR has only a few ops of IREE's dialects.
  static const llvm::Regex lacks(
      "Dialect `[a-z_0-9]+' not found for custom op '([^']+)'|custom op "
      "'((iree_|transform\\.iree\\.)[^']+)' is unknown");
  SmallVector<StringRef> groups;
  if (!lacks.match(getFirstError(), &groups))
    return toOutcome(NotJudged{Reason::Unparsable, "", getFirstError().str()},
                     fallback)
        .at(Stage::Input);
  StringRef op = groups[groups[1].empty() ? 2 : 1];
  Remark message = errors.front().front();
  message.text = "the compiler under test cannot read '" + op.str() +
                 "'; if another tool can, name it with --target";
  return Outcome::lacking(op, std::move(message)).at(Stage::Input);
}

Outcome Log::toDeclined(bool isRefusal, StringRef fallback) const {
  // Some refusals print the whole loop.
  constexpr size_t kLongest = 200;
  Outcome outcome =
      toOutcome(Declined{isRefusal}, fallback).at(Stage::Transform);
  std::string &text = outcome.message.text;
  if (size_t end = std::min(text.find('\n'), kLongest); end < text.size())
    text = text.substr(0, end) + "...";
  return outcome;
}

std::string forall::explainRuntimeLog(StringRef log) {
  constexpr size_t kMostShown = 400;
  return replaced(log.trim().take_front(kMostShown), "\n", " ");
}

Outcome forall::explainCompilerDeath(bool hung, double timeout, StringRef end,
                                     const Log &log) {
  constexpr size_t kNumFrames = 16;
  Broke broke{.kind = hung ? Breakage::Hang : Breakage::Crash,
              .frames = ArrayRef(log.frames).take_front(kNumFrames),
              .assertion = hung ? "" : log.assertion};
  // Whether the verifier reports a dangling operand or dies of it depends on
  // what the heap holds.
  if (!hung && log.assertion.empty() &&
      llvm::is_contained(log.frames, "mlir::verify"))
    return Outcome::make(
               Breakage::FreedIR,
               "the output refers to freed IR: the verifier dies of " + end)
        .at(Stage::Verify);
  return Outcome::make(
             broke,
             hung
                 ? strfmt("the compiler ran for more than {0} s; see --timeout",
                          llvm::format("%g", timeout))
                 : "the compiler died of " + end.str() +
                       (log.assertion.empty() ? ""
                                              : ", as an assertion failed: ") +
                       log.assertion)
      .at(Stage::Transform);
}
