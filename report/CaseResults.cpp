#include "report/CaseResults.h"

#include "core/Console.h"
#include "core/Files.h"

using namespace forall;
namespace json = llvm::json;

static void printBasis(llvm::raw_ostream &os, const PassBasis &basis) {
  if (basis.strength == Strength::Proved)
    os << strfmt("note: proved for all data, at {0}\n",
                 basis.runs == 1 ? "one size" : "each size that was tried");
  else
    os << strfmt("note: tested on {0} input{1}, and not proved: {2}\n",
                 basis.runs, basis.runs == 1 ? "" : "s", basis.reason);
  for (const std::string &liberty : basis.assumes)
    os << "note: assumes that " << liberty << "\n";
}

void CaseResults::add(const Outcome &outcome, ArrayRef<Case> sources,
                      StringRef blamedPass) {
  const Case &subject = sources.front();
  Directives directives = llvm::expectedToOptional(subject.parseDirectives())
                              .value_or(Directives());
  if (directives.expect.empty() && sources.size() > 1)
    directives.expect =
        llvm::expectedToOptional(sources.back().parseDirectives())
            .value_or(Directives())
            .expect;
  ExitCode own = getExitCode(outcome.verdict);
  bool hasExpectation = expects && !directives.expect.empty();
  bool isExpected =
      hasExpectation && llvm::is_contained(directives.expect, outcome.verdict);
  std::string wanted = joinNames(directives.expect, " or ");
  if (hasExpectation)
    own = isExpected ? ExitOk : own == ExitOk ? ExitFailure : own;
  code = combine(code, own);
  CaseRecord record;
  record.setOutcome(outcome);
  counts.add(record);
  unexpected += hasExpectation && !isExpected;

  llvm::raw_ostream &os = consoleOut();
  if (asJson) {
    json::Object object = toResultJSON(*options.target, subject, outcome);
    if (!blamedPass.empty())
      object["pass"] = jsonText(blamedPass);
    if (hasExpectation) {
      object["expected"] = directives.expect;
      object["as_expected"] = isExpected;
    }
    os << json::Value(std::move(object)) << "\n";
  } else {
    os << subject.getLabel() << ": " << summarize(outcome);
    if (expects)
      os << (isExpected       ? ", as expected"
             : hasExpectation ? ", but expected " + wanted
                              : ", with no EXPECT line");
    os << "\n";
    if (!isExpected)
      printDiagnostics(os, outcome, sources);
    if (!isExpected && outcome.verdict == Verdict::Pass)
      printBasis(os, outcome.basis);
    if (!isExpected && !blamedPass.empty())
      os << "note: first wrong after the pass " << blamedPass << "\n";
    // Sizes and scalars that were searched for are worth knowing.
    if (!isExpected && !outcome.notesGiveArgs &&
        outcome.args.find_first_not_of("_, ") != std::string::npos &&
        outcome.args !=
            joined(directives.args.value_or(std::vector<std::string>())))
      os << "note: ran with ARGS: " << outcome.args << "\n";
  }
  llvm::outs().flush();
}

ExitCode CaseResults::finish() const {
  if (int64_t total = counts.total.cases; total > 1) {
    SmallVector<std::string> parts;
    for (auto [verdict, count] : counts.total.verdicts)
      parts.push_back(strfmt("{0} {1}", count, getName(verdict)));
    (asJson ? consoleErr() : consoleOut())
        << total << " cases: " << joined(parts)
        << (expects ? strfmt("; {0} not as expected\n", unexpected) : "\n");
  }
  std::optional<std::string> shortfall = counts.findDeviceShortfall();
  if (!shortfall || options.executors.isAuto || !options.executors.cuda)
    return code;
  consoleErr() << "error: " << *shortfall << "\n";
  return combine(code, ExitTrouble);
}
