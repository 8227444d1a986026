#include "campaign/Bundle.h"

#include "check/Sandbox.h"
#include "compiler/Registration.h"
#include "core/Files.h"
#include "core/Pool.h"
#include "oracles/device/Codec.h"
#include "report/Progress.h"
#include "report/Terminal.h"
#include "sources/CaseFiles.h"
#include "triage/Confirm.h"

#include "llvm/Support/FileSystem.h"

using namespace forall;
namespace json = llvm::json;

/// Adds `input` to `cases`, or gives the reason that it is left out.
static std::optional<Outcome> addCase(Sandbox &sandbox, const Case &input,
                                      std::vector<device::BundledCase> &cases) {
  Outcome outcome = sandbox.probe(input);
  std::optional<Compiled> fused = sandbox.compileLast(Executor::Cuda);
  if (!fused)
    return isFailure(outcome.verdict) ? checkCase(sandbox, input) : outcome;
  if (auto *skip = std::get_if<device::Result>(&*fused)) {
    Outcome skipped = Outcome::make(Verdict::Unsupported, skip->message);
    skipped.skipped["cuda"] = skip->skipped;
    return skipped;
  }
  cases.push_back({jsonText(input.getLabel()).getAsString()->str(),
                   getName(outcome.verdict).str(),
                   std::get<device::Job>(std::move(*fused))});
  Compiled unfused = sandbox.compileOriginal(input, Executor::Cuda);
  if (auto *job = std::get_if<device::Job>(&unfused))
    cases.back().unfused = std::move(*job);
  return std::nullopt;
}

/// Runs in a job's process. Says what it wrote, and what it left out.
static json::Value writePart(Sandbox &sandbox, ArrayRef<Case> inputs,
                             StringRef out) {
  std::vector<device::BundledCase> cases;
  json::Object leftOut;
  sandbox.prefetch(inputs, /*forBlame=*/false);
  for (const Case &input : inputs)
    if (std::optional<Outcome> reason = addCase(sandbox, input, cases))
      leftOut[jsonText(input.getLabel()).getAsString()->str()] = *reason;
  json::Object answer{{"left_out", std::move(leftOut)},
                      {"cases", int64_t(cases.size())}};
  if (cases.empty())
    return answer;
  // Named by its contents, so that it never spoils an older bundle's part.
  std::string bytes = device::packPart(cases);
  std::string name = "part-" + digest(bytes) + ".cbor.zst";
  answer["file"] = name;
  if (Error error = writeFile(out + "/" + name, bytes))
    answer["error"] = jsonText(toString(std::move(error)));
  return answer;
}

/// Removes the parts of a bundle that `manifest` has replaced.
static void removeOldParts(StringRef out, const device::Manifest &manifest) {
  for (StringRef name : listFolder(out))
    if (name.starts_with("part-") && name.ends_with(".cbor.zst") &&
        llvm::none_of(manifest.parts,
                      [&](const auto &part) { return part.file == name; }))
      (void)llvm::sys::fs::remove(out + "/" + name);
}

Expected<ExitCode> forall::writeBundle(const CaseSource &source,
                                       BundleOptions options) {
  options.check.executors = {.interp = false, .sim = true};
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  Sandbox sandbox(*context, options.check);
  device::Manifest manifest{.target = options.check.target->name,
                            .targetVersion = options.check.target->version};
  Progress progress;
  ExitCode code = ExitOk;
  int64_t total = 0;
  std::map<std::string, int64_t> counts;
  auto leaveOut = [&](const std::string &file, const Outcome &reason) {
    bool isSkip = !reason.skipped.empty();
    ++counts[isSkip ? reason.skipped.begin()->second
                    : getName(reason.verdict).str()];
    code = combine(code, isSkip ? ExitOk : getExitCode(reason.verdict));
    if (reason.verdict != Verdict::Declined)
      progress.say(file + ": left out: " + summarize(reason) + ": " +
                   reason.message.text);
  };
  std::vector<Case> inputs;
  for (uint64_t number : llvm::seq(source.size()))
    if (SourcedCase next = source.get(number); next.problem.empty())
      inputs.push_back(next.input);
    else
      leaveOut(next.input.name, Outcome::make(Verdict::BadInput, next.problem));

  auto work = [&](size_t part) {
    return writePart(sandbox,
                     ArrayRef(inputs)
                         .drop_front(part * device::kCasesPerPart)
                         .take_front(device::kCasesPerPart),
                     options.out);
  };
  auto collect = [&](const json::Value &answer) -> Error {
    const json::Object &fields = *answer.getAsObject();
    if (std::optional<StringRef> problem = fields.getString("error"))
      return makeError(*problem);
    total += *fields.getInteger("cases");
    if (std::optional<StringRef> file = fields.getString("file"))
      manifest.parts.push_back({file->str(), *fields.getInteger("cases")});
    std::map<std::string, Outcome> leftOut;
    json::Path::Root root;
    fromJSON(*fields.get("left_out"), leftOut, root);
    for (const auto &[file, reason] : leftOut)
      leaveOut(file, reason);
    progress.update([&] { return strfmt("{0} cases bundled", total); });
    return Error::success();
  };
  Error error =
      runInOrder(llvm::divideCeil(inputs.size(), device::kCasesPerPart),
                 options.jobs, work, collect);
  progress.clear();
  if (error)
    return error;

  SmallVector<std::string> parts;
  for (const auto &[reason, count] : counts)
    parts.push_back(strfmt("{0} {1}", count, reason));
  std::string rest = parts.empty() ? "" : "; left out: " + joined(parts);
  if (total == 0)
    return makeError("no case gave a kernel, so nothing was written" + rest);
  if ((error = writeFile(options.out + "/bundle.json",
                         device::printManifest(manifest))))
    return error;
  removeOldParts(options.out, manifest);
  if (options.json)
    llvm::outs() << json::Value(
        json::Object{{"cases", total}, {"left_out", jsonObject(counts)}});
  else
    llvm::outs() << "bundled " << total << " cases in " << options.out << rest;
  llvm::outs() << "\n";
  return code;
}
