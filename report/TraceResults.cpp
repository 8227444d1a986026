#include "report/TraceResults.h"

#include "core/Files.h"
#include "report/Terminal.h"

using namespace forall;
namespace json = llvm::json;

/// A trace in which less was judged has not shown that all is well.
constexpr double kLeastJudgedShare = 0.9;

Case TraceStep::getBefore() const {
  return track->getVersion(*before, "before.mlir");
}

Case TraceStep::getAfter() const {
  return track->getVersion(*after, "after.mlir");
}

const TraceStep *TraceResults::findFirstFailure() const {
  auto first = llvm::find_if(steps, [](const TraceStep &step) {
    return isFailure(step.outcome.verdict);
  });
  return first == steps.end() ? nullptr : &*first;
}

RunCounts TraceResults::count() const {
  RunCounts counts;
  for (const TraceStep &step : steps) {
    CaseRecord record;
    record.setOutcome(step.outcome);
    counts.add(record);
  }
  return counts;
}

static bool isJudgedEnough(const Counts &counts) {
  return counts.cases > 0 && counts.getTransformedShare() >= kLeastJudgedShare;
}

ExitCode TraceResults::getExitCode() const {
  return findFirstFailure() || (moduleRun && isFailure(moduleRun->verdict))
             ? ExitFailure
         : compilerFailure ||
                 (needsModuleRun &&
                  (!moduleRun || moduleRun->verdict != Verdict::Pass)) ||
                 !isJudgedEnough(count().total)
             ? ExitTrouble
             : ExitOk;
}

static std::string getStepLabel(const TraceStep &step) {
  StringRef function = step.track->function;
  return strfmt("{0}{1}{2}", step.after->pass.name,
                function.empty() ? "" : " on @", function);
}

static std::string getDumpPlace(const Revision &revision) {
  return revision.file.empty()
             ? ""
             : strfmt("{0}:{1}: ", revision.file, revision.line);
}

static const char *getProblemTag(const Outcome &outcome) {
  ExitCode code = getExitCode(outcome.verdict);
  return code == ExitFailure ? "failure" : code == ExitTrouble ? "skipped" : "";
}

JUnitSuite TraceResults::toJUnit() const {
  JUnitSuite suite;
  for (const TraceStep &step : steps) {

    suite.add("trace", strfmt("{0} {1}", step.after->order, getStepLabel(step)),
              getProblemTag(step.outcome), summarize(step.outcome),
              step.outcome.message.text);
  }
  if (moduleRun)
    suite.add("trace", "the compiled module", getProblemTag(*moduleRun),
              summarize(*moduleRun), moduleRun->message.text);
  return suite;
}

void TraceResults::printSteps(llvm::raw_ostream &os, bool asJson) const {
  for (ArrayRef<TraceStep> rest = steps; !rest.empty();) {
    const TraceStep &step = rest.consume_front();
    const Revision &revision = *step.after;
    const Outcome &outcome = step.outcome;
    if (asJson) {
      json::Object object = std::move(*toJSON(outcome).getAsObject());
      object.erase("output");
      object["file"] = jsonText(revision.file.empty() ? file : revision.file);
      if (!revision.file.empty())
        object["line"] = revision.line;
      object["function"] = jsonText(step.track->function);
      object["pass"] = jsonText(revision.pass.name);
      object["pipeline"] = jsonText(joinPipeline(revision.pass));
      if (!target.empty())
        object["target"] = jsonText(target);
      os << json::Value(std::move(object)) << "\n";
    } else if (isFailure(outcome.verdict)) {
      os << getDumpPlace(revision) << getStepLabel(step) << ": "
         << summarize(outcome) << "\n";
      printDiagnostics(os, outcome, {step.getAfter(), step.getBefore()});
    } else if (outcome.verdict != Verdict::Pass) {
      size_t numAlike =
          rest.take_while([&](const TraceStep &next) {
                return next.track == step.track &&
                       next.outcome.message.text == outcome.message.text;
              })
              .size();
      rest = rest.drop_front(numAlike);
      os << getDumpPlace(revision) << getStepLabel(step)
         << (numAlike ? strfmt(", and the next {0}", numAlike) : "")
         << ": gap: " << outcome.message.text << "\n";
    }
  }
  if (asJson && moduleRun && isFailure(moduleRun->verdict)) {
    json::Object object = std::move(*toJSON(*moduleRun).getAsObject());
    object.erase("output");
    object["file"] = jsonText(file);
    os << json::Value(std::move(object)) << "\n";
  }
}

void TraceResults::printSummary(llvm::raw_ostream &os) const {
  if (moduleRun && isFailure(moduleRun->verdict)) {
    os << "the compiled module: " << summarize(*moduleRun) << "\n";
    printDiagnostics(os, *moduleRun, Case{.name = file});
  } else if (moduleRun) {
    os << (moduleRun->verdict == Verdict::Pass
               ? strfmt("the compiled module gives the model's results under "
                        "{0}\n",
                        joinNames(moduleRun->executed))
               : "the compiled module was not judged: " +
                     moduleRun->message.text + "\n");
  } else if (needsModuleRun) {
    os << "no module was built for the executor that --exec names\n";
  }
  if (compilerFailure)
    os << strfmt(
        "the compilation failed{0}: {1}\n",
        lastPass.empty() ? "" : " in the pass " + lastPass,
        compilerFailure->message.text +
            (lastPass.empty() && isFailure(compilerFailure->verdict) &&
                     target.empty()
                 ? "; a dump with --mlir-print-ir-before-all shows the pass"
                 : ""));
  Counts total = count().total;
  if (const TraceStep *first = findFirstFailure())
    os << strfmt("first wrong: the pass {0} gives {1}\n", getStepLabel(*first),
                 getName(first->outcome.verdict));
  else if (moduleRun && isFailure(moduleRun->verdict))
    os << "first wrong: a step that was not judged, such as LLVM, the host's "
          "code or the runtime\n";
  else if (!isJudgedEnough(total))
    os << (total.cases ? strfmt("under {0:p0} of the passes were judged\n",
                                kLeastJudgedShare)
                       : "no pass in scope changed a function, so nothing was "
                         "judged\n");
  auto countPasses = [&](Strength strength) {
    return llvm::count_if(steps, [&](const TraceStep &step) {
      return step.outcome.verdict == Verdict::Pass &&
             step.outcome.basis.strength == strength;
    });
  };
  os << strfmt("{0} passes changed a function: {1} proved, {2} tested, {3} "
               "sampled, {4} failed, {5} skipped; {6} more are out of scope\n",
               total.cases, countPasses(Strength::Proved),
               countPasses(Strength::Tested), countPasses(Strength::Sampled),
               total.count(ExitFailure), total.cases - total.getTransformed(),
               numOutOfScope);
}
