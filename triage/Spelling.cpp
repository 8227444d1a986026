#include "triage/Spelling.h"

#include "sources/mutation/Mutation.h"
#include "targets/external/Exchange.h"

using namespace mlir;
using namespace forall;

namespace {
struct RespellCase {
  Case input;
  FORALL_FIELDS(input)

  std::string serve(CaseRunner &runner) const {
    if (!runner.loadSteps(input))
      return "";
    return runner.getOptions().target->respell(
        *runner.getSteps().takeFirst(kAllSteps).module, {});
  }
};

struct RespellPayload {
  Case input;
  unsigned count = 0;
  FORALL_FIELDS(input, count)

  std::string serve(CaseRunner &runner) const {
    if (!runner.loadSteps(input))
      return "";
    Target &target = *runner.getOptions().target;
    std::string flag = "--mlir-print-local-scope";
    if (count == 0) {
      OwningOpRef<ModuleOp> payload = runner.getSteps().getPayload().clone();
      (*payload)->removeAttr(kForeignSchedule);
      return target.respell(*payload, flag);
    }
    Transformed result = runner.apply(runner.getSteps().takeFirst(count));
    return result.stop ? "" : target.respell(*result.module, flag);
  }
};

struct TranslateCase {
  Case input;
  FORALL_FIELDS(input)

  std::optional<Case> serve(CaseRunner &runner) const {
    Case result = input;
    OwningOpRef<ModuleOp> whole = runner.translate(input, result.pipeline);
    if (!whole)
      return std::nullopt;
    result.text = writeCase(*whole, input.getArgs());
    result.isAsWritten = false;
    return result;
  }
};
} // namespace

/// `text` without the plain module that a tool prints around everything.
static std::string unwrapModule(StringRef text) {
  text = text.trim();
  auto [aliases, body] = text.split("module {\n");
  if (body.empty() || !(aliases.empty() || aliases.ends_with("\n")) ||
      !body.consume_back("\n}"))
    return text.empty() ? "" : text.str() + "\n";
  return aliases.str() + replaced(body.substr(2), "\n  ", "\n") + "\n";
}

std::optional<Case> forall::respellCase(Sandbox &sandbox, const Case &input) {
  Case own = input;
  own.text = unwrapModule(sandbox.ask(RespellCase{input}).value_or(""));
  if (own.text.empty())
    return std::nullopt;
  if (std::vector<std::string> args = input.getArgs(); !args.empty())
    own.text.insert(0, "// ARGS: " + joined(args) + "\n");
  own.isAsWritten = true;
  return own;
}

std::string forall::respellPayload(Sandbox &sandbox, const Case &input,
                                   unsigned count) {
  return unwrapModule(sandbox.ask(RespellPayload{input, count}).value_or(""));
}

std::optional<Case> forall::translateCase(Sandbox &sandbox, const Case &input) {
  return sandbox.ask(TranslateCase{input}).value_or(std::nullopt);
}
