#include "campaign/TraceFinding.h"

#include "compiler/Registration.h"
#include "core/Files.h"
#include "targets/external/Tool.h"
#include "triage/Confirm.h"
#include "triage/StockTools.h"
#include "triage/Triage.h"

using namespace forall;

PassReplay::PassReplay(const CheckOptions &options, ArrayRef<std::string> given,
                       StringRef pipeline)
    : context(createContext()), sandbox(*context, options),
      traced(splitPipeline(pipeline)) {
  for (StringRef flag : given)
    if (StringRef name = flag.ltrim('-').split('=').first;
        flag.starts_with("-") && !name.starts_with("mlir-") && name != "o" &&
        options.target->hasOption(name))
      flags.push_back(flag.str());
}

/// Each way to set one option of `pass`, as the tool's help lists them. There,
/// an option is indented below its pass, and the values of an enumeration start
/// with `=`.
static std::vector<std::string> listSingleOptions(StringRef help,
                                                  StringRef pass) {
  constexpr StringRef kPassIndent = "\n      --";
  std::vector<std::string> options;
  StringRef option, rest = help.split((kPassIndent + pass + " ").str()).second;
  for (StringRef line :
       llvm::drop_begin(llvm::split(rest.split(kPassIndent).first, '\n'))) {
    StringRef word = line.ltrim().split(' ').first;
    if (word.consume_front("--"))
      option = word.split('=').first;
    if (word == option)
      options.push_back(strfmt("{{{0}=true}", option));
    else if (word.starts_with("="))
      options.push_back(strfmt("{{{0}{1}}", option, word));
  }
  return options;
}

static Case makeReplayCase(const TraceStep &step, StringRef options) {
  PipelinePass pass = step.after->pass;
  pass.options = options;
  return {.name = "case.mlir",
          .text = step.before->text +
                  (step.track->inputs.empty() || step.outcome.args.empty()
                       ? ""
                       : "// ARGS: " + step.outcome.args + "\n"),
          .pipeline = joinPipeline(keepReadableOptions(pass)),
          .isAsWritten = true};
}

std::optional<std::pair<Case, Outcome>>
PassReplay::findFailure(const TraceStep &step) {
  // The IR that it was compared with may be several passes old.
  if (step.before + 1 != step.after)
    return std::nullopt;
  const PipelinePass &pass = step.after->pass;
  std::vector<std::string> choices = {pass.options};
  // Earlier releases print no options.
  for (const PipelinePass &given : traced)
    if (given.name == pass.name && !given.options.empty())
      choices.push_back(given.options);
  if (pass.options.empty() && traced.empty())
    llvm::append_range(
        choices, listSingleOptions(Tool{sandbox.getOptions().target->program}
                                       .runOnce({"--help"}, "")
                                       .output,
                                   pass.name));
  for (const std::string &options : choices) {
    Case input = makeReplayCase(step, options);
    Outcome outcome = checkCase(sandbox, input);
    if (!isFailure(outcome.verdict) && !flags.empty()) {
      input.flags = flags;
      outcome = checkCase(sandbox, input);
    }
    if (isFailure(outcome.verdict))
      return {{input, outcome}};
  }
  return std::nullopt;
}

std::optional<Finding> PassReplay::makeFinding(const TraceStep &step) {
  constexpr unsigned kBudget = 300;
  constexpr double kReducingSeconds = 20;
  std::optional<std::pair<Case, Outcome>> failure = findFailure(step);
  if (!failure)
    return std::nullopt;
  return triage(sandbox, failure->first,
                {.budget = kBudget, .seconds = kReducingSeconds})
      .finding;
}

Finding forall::makeFindingFromDump(const TraceStep &step,
                                    const CheckOptions &options,
                                    StringRef stockStatus,
                                    StringRef whyNotReplayed) {
  Case input = makeReplayCase(step, step.after->pass.options);
  Signature failure = Signature::of(step.after->pass.name, step.outcome, {});
  Finding finding{.id = digest(failure.getCause()),
                  .cause = failure.getCause(),
                  .signatures = {failure.widen()},
                  .outcome = step.outcome,
                  .step = 1,
                  .stepName = step.after->pass.name,
                  .stockStatus = stockStatus.str(),
                  .stockDetail = whyNotReplayed.str(),
                  .target = options.target->name,
                  .targetVersion = options.target->version,
                  .command = getRunLine(input, options),
                  .inputs = "ARGS: " + step.outcome.args};
  // Without a tool, the linked MLIR stands in as the target.
  if (StringRef(input.text).contains("\"hal.") ||
      StringRef(input.text).contains("\"util."))
    finding.command =
        "iree-opt " + StringRef(finding.command).split(' ').second.str();
  finding.files = {
      {"case.mlir", strfmt("// RUN: {0}\n{1}", finding.command, input.text)},
      {"before.mlir", input.text}};
  if (!step.after->text.empty())
    finding.files["after.mlir"] = step.after->text;
  return finding;
}
