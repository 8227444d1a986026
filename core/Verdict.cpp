#include "core/Verdict.h"

#include "core/Files.h"

#include "mlir/IR/BuiltinAttributes.h"

using namespace forall;
namespace json = llvm::json;

namespace {
struct VerdictRow {
  Verdict verdict;
  llvm::StringLiteral name;
  ExitCode exitCode;
};
} // namespace

/// In the order of the enumeration.
static constexpr VerdictRow kVerdicts[] = {
    {Verdict::Pass, "pass", ExitOk},
    {Verdict::Declined, "declined", ExitOk},
    {Verdict::Crash, "crash", ExitFailure},
    {Verdict::Hang, "hang", ExitFailure},
    {Verdict::InvalidIR, "invalid-ir", ExitFailure},
    {Verdict::Mismatch, "mismatch", ExitFailure},
    {Verdict::Undefined, "undefined", ExitFailure},
    {Verdict::Race, "race", ExitFailure},
    {Verdict::Divergence, "divergence", ExitFailure},
    {Verdict::BadInput, "bad-input", ExitTrouble},
    {Verdict::Unsupported, "unsupported", ExitTrouble},
    {Verdict::Error, "error", ExitTrouble},
};

ArrayRef<Verdict> forall::getAllVerdicts() {
  static const auto all = llvm::to_vector(llvm::map_range(
      kVerdicts, [](const VerdictRow &row) { return row.verdict; }));
  return all;
}

StringRef forall::getName(Verdict verdict) {
  return kVerdicts[static_cast<size_t>(verdict)].name;
}

std::string forall::joinNames(ArrayRef<Verdict> verdicts, StringRef separator) {
  return joined(llvm::map_range(
                    verdicts, [](Verdict verdict) { return getName(verdict); }),
                separator);
}

std::optional<Verdict> forall::parseVerdict(StringRef name) {
  for (const VerdictRow &row : kVerdicts)
    if (name.equals_insensitive(row.name))
      return row.verdict;
  return std::nullopt;
}

ExitCode forall::getExitCode(Verdict verdict) {
  return kVerdicts[static_cast<size_t>(verdict)].exitCode;
}

ExitCode forall::combine(ExitCode lhs, ExitCode rhs) {
  if (lhs == ExitFailure || rhs == ExitFailure)
    return ExitFailure;
  return std::max(lhs, rhs);
}

Remark forall::makeRemark(mlir::Location loc, const Twine &text) {
  auto place = loc->findInstanceOf<mlir::FileLineColLoc>();
  if (!place)
    return {text.str()};
  return {text.str(), place.getFilename().str(), int(place.getLine()),
          int(place.getColumn())};
}

StringRef forall::getName(Strength strength) {
  constexpr llvm::StringLiteral kNames[] = {"", "tested", "proved", "sampled"};
  return kNames[size_t(strength)];
}

void PassBasis::weaken(const Twine &why, Strength weaker) {
  if (strength == weaker || strength == Strength::Sampled)
    return;
  strength = weaker;
  reason = why.str();
}

void PassBasis::assume(StringRef liberty) {
  if (!llvm::is_contained(assumes, liberty))
    assumes.emplace_back(liberty);
}

void Outcome::skip(ArrayRef<Executor> executors, StringRef reason, Remark why) {
  for (Executor executor : executors)
    skipped[getName(executor).str()] = reason;
  why.text.insert(0, joinNames(executors) +
                         (executors.size() > 1 ? " were" : " was") +
                         " skipped: ");
  notes.push_back(std::move(why));
}

void Outcome::requireExecution() {
  if (verdict != Verdict::Pass || !executed.empty() || skipped.empty())
    return;
  verdict = Verdict::Unsupported;
  stage = Stage::Lower;
  message = std::move(notes.front());
  notes.erase(notes.begin());
}

json::Value forall::toJSON(Verdict verdict) { return getName(verdict); }

json::Value forall::toJSON(const Remark &remark) {
  return json::Object{{"text", jsonText(remark.text)},
                      {"file", jsonText(remark.file)},
                      {"line", remark.line},
                      {"column", remark.column}};
}

json::Value forall::toJSON(const CellReport &cell) {
  return json::Object{{"expected", cell.expected},
                      {"actual", cell.actual},
                      {"state", cell.state},
                      {"writer", cell.writer}};
}

json::Value forall::toJSON(const OutputReport &output) {
  return json::Object{{"name", output.name},
                      {"shape", output.shape},
                      {"first_cell", output.firstCell},
                      {"cells", output.cells}};
}

json::Value forall::toJSON(const Outcome &outcome) {
  json::Object object{{"verdict", outcome.verdict},
                      {"stage", outcome.stage},
                      {"message", jsonText(outcome.message.text)},
                      {"executed", outcome.executed},
                      {"args", outcome.args}};
  if (outcome.message.line)
    object["location"] = json::Object{{"file", jsonText(outcome.message.file)},
                                      {"line", outcome.message.line},
                                      {"column", outcome.message.column}};
  const PassBasis &basis = outcome.basis;
  if (basis.runs)
    object["runs"] = basis.runs;
  if (outcome.verdict == Verdict::Pass && basis.strength != Strength::None) {
    object["strength"] = getName(basis.strength);
    object["assumes"] = json::Array(llvm::map_range(basis.assumes, jsonText));
    if (basis.strength != Strength::Proved)
      object["reason"] = jsonText(basis.reason);
  }
  if (outcome.verdict == Verdict::Declined)
    object["reason"] = outcome.isRefusal ? "refused" : "unchanged";
  if (!outcome.function.empty())
    object["function"] = jsonText(outcome.function);
  if (!outcome.missing.empty())
    object["missing"] = jsonText(outcome.missing);
  if (!outcome.assertion.empty())
    object["assertion"] = jsonText(outcome.assertion);
  if (outcome.isRestructured)
    object["restructured"] = true;
  if (!outcome.skipped.empty())
    object["skipped"] = jsonObject(outcome.skipped);
  if (!outcome.notes.empty())
    object["notes"] = outcome.notes;
  if (!outcome.warnings.empty())
    object["warnings"] =
        json::Array(llvm::map_range(outcome.warnings, jsonText));
  if (!outcome.frames.empty())
    object["frames"] = outcome.frames;
  if (outcome.output)
    object["output"] = *outcome.output;
  return object;
}

bool forall::fromJSON(const json::Value &value, Verdict &verdict,
                      json::Path path) {
  std::optional<Verdict> parsed =
      parseVerdict(value.getAsString().value_or(""));
  if (!parsed) {
    path.report("expected the name of a verdict");
    return false;
  }
  verdict = *parsed;
  return true;
}

bool forall::fromJSON(const json::Value &value, Remark &remark,
                      json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.mapOptional("text", remark.text) &&
         fields.map("file", remark.file) && fields.map("line", remark.line) &&
         fields.map("column", remark.column);
}

bool forall::fromJSON(const json::Value &value, CellReport &cell,
                      json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("expected", cell.expected) &&
         fields.map("actual", cell.actual) && fields.map("state", cell.state) &&
         fields.map("writer", cell.writer);
}

bool forall::fromJSON(const json::Value &value, OutputReport &output,
                      json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("name", output.name) &&
         fields.map("shape", output.shape) &&
         fields.map("first_cell", output.firstCell) &&
         fields.map("cells", output.cells);
}

bool forall::fromJSON(const json::Value &value, Outcome &outcome,
                      json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("verdict", outcome.verdict) &&
         fields.map("stage", outcome.stage) &&
         fields.mapOptional("location", outcome.message) &&
         fields.map("message", outcome.message.text) &&
         fields.map("executed", outcome.executed) &&
         fields.mapOptional("args", outcome.args) &&
         fields.mapOptional("function", outcome.function) &&
         fields.mapOptional("assertion", outcome.assertion) &&
         fields.mapOptional("runs", outcome.basis.runs) &&
         fields.mapOptional("restructured", outcome.isRestructured) &&
         fields.mapOptional("skipped", outcome.skipped) &&
         fields.mapOptional("notes", outcome.notes) &&
         fields.mapOptional("warnings", outcome.warnings) &&
         fields.mapOptional("frames", outcome.frames) &&
         fields.mapOptional("output", outcome.output);
}
