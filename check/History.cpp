#include "check/History.h"

#include "check/ModelCheck.h"
#include "core/Pipeline.h"

using namespace forall;

namespace {
struct ListSteps {
  Case input;
  FORALL_FIELDS(input)

  std::vector<StepInfo> serve(CaseRunner &runner) const {
    return runner.loadSteps(input) ? runner.getSteps().list()
                                   : std::vector<StepInfo>();
  }
};

struct PrintPayload {
  Case input;
  unsigned count = 0;
  FORALL_FIELDS(input, count)

  std::string serve(CaseRunner &runner) const {
    if (!runner.loadSteps(input))
      return "";
    if (count == 0)
      return printIR(runner.getSteps().getPayload());
    Transformed result = runner.apply(runner.getSteps().takeFirst(count));
    return result.module &&
                   !(result.stop && result.stop->is(Reason::SuspectOutput))
               ? printIR(*result.module)
               : result.output;
  }
};

/// That of a schedule or a pipeline, which `Steps` tells apart.
class CaseHistory : public History {
public:
  CaseHistory(Sandbox &sandbox, const Case &input, const Settings &settings)
      : sandbox(sandbox), input(input), settings(settings) {
    steps = sandbox.askEach(ArrayRef{ListSteps{input}}, settings)
                .front()
                .value_or(steps);
    if (steps.empty())
      steps.push_back({kNoStep.str()});
  }

  Outcome judge(StepRange range) const override {
    return sandbox.probe(input, settings, range);
  }
  std::string print(unsigned count) const override {
    return sandbox.ask(PrintPayload{input, count}, settings).value_or("");
  }

private:
  Sandbox &sandbox;
  Case input;
  Settings settings;
};
} // namespace

std::unique_ptr<History> History::of(Sandbox &sandbox, const Case &input,
                                     const Outcome &failure,
                                     const Settings &settings) {
  if (input.driver == Driver::Compiler)
    return recordModel(sandbox, input, failure, settings);
  return std::make_unique<CaseHistory>(sandbox, input, settings);
}

DumpHistory::DumpHistory(Sandbox &sandbox, const Track &track,
                         ArrayRef<Revision> revisions, Settings settings)
    : sandbox(sandbox), track(track), revisions(revisions), settings(settings) {
  isLong = true;
  for (const Revision &revision : revisions.drop_front())
    steps.push_back({kPassStep.str() + revision.pass.name});
}

Outcome DumpHistory::judge(StepRange range) const {
  const Revision &first = revisions[range.begin],
                 &last = revisions[std::min<size_t>(range.end, steps.size())];
  for (const Revision *own : {&last, &first})
    if (own->text.empty())
      return Outcome::lacking(
          "a dump that can be read",
          {own->isLast ? "the pass did not end" : own->problem});
  Case before = track.getVersion(first, "before.mlir"),
       after = track.getVersion(last, "after.mlir");
  Outcome outcome = sandbox.compare(before, after, settings);
  // A binding is as large as the original needs. Where both programs are
  // defined, it does not matter which of them that is.
  if (outcome.is(Reason::LargerBinding) &&
      // NOLINTNEXTLINE(readability-suspicious-call-argument)
      sandbox.compare(after, before, settings).is(FaultKind::WrongValue)) {
    outcome.result = Miscompiled();
    outcome.notes = {
        {"with a binding that is large enough, the programs differ"}};
  }
  // Only the program as it came is the user's.
  if (outcome.getVerdict() == Verdict::BadInput && !first.pass.name.empty())
    outcome.result = NotJudged{Reason::Unsupported};
  return outcome;
}

std::optional<Case> DumpHistory::isolate(unsigned step) const {
  return Case{.name = "case.mlir",
              .text = revisions[step].text,
              .pipeline =
                  joinPipeline(keepReadableOptions(revisions[step + 1].pass)),
              .isAsWritten = true};
}

WrongStep forall::findWrongStep(const History &history, unsigned base,
                                const Outcome &whole) {
  WrongStep wrong{unsigned(history.steps.size() - 1), whole};
  for (unsigned low = base; low < wrong.step;) {
    unsigned step = history.isLong ? (low + wrong.step) / 2 : low;
    Outcome outcome = history.judge({base, step + 1});
    // The same step went on when more steps followed, so what it hands on
    // depends on the state of memory.
    if (outcome.as<Declined>().isRefusal && history.steps[step].makesHandles)
      wrong.step = step;
    else if (whole.isFailure() ? outcome.isFailure()
                               : outcome.is(Reason::SuspectOutput))
      wrong = {step, std::move(outcome)};
    else
      low = step + 1;
  }
  return wrong;
}
