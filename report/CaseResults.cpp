#include "report/CaseResults.h"

#include "core/Console.h"
#include "core/Files.h"

using namespace forall;
namespace json = llvm::json;

static void printBasis(llvm::raw_ostream &os, const Passed &basis) {
  if (basis.strength == Strength::Proved)
    os << strfmt("note: proved for all data, at {0}\n",
                 basis.runs == 1 ? "one size" : "each size that was tried");
  else if (basis.strength == Strength::Sampled)
    os << "note: sampled: " << basis.reason << "\n";
  else
    os << strfmt("note: tested on {0} input{1}, and not proved: {2}\n",
                 basis.runs, basis.runs == 1 ? "" : "s", basis.reason);
  for (const std::string &liberty : basis.assumes)
    os << "note: assumes that " << liberty << "\n";
}

static void addRunLines(const SectionResult &section, json::Object &object) {
  json::Array verdicts, details;
  for (const SectionResult::Run &run : section.runs) {
    if (!run.line)
      continue;
    verdicts.emplace_back(run.outcome.getVerdict());
    details.push_back(
        json::Object{{"line", run.line},
                     {"pipeline", jsonText(run.pipeline)},
                     {"verdict", run.outcome.getVerdict()},
                     {"message", jsonText(run.outcome.message.text)}});
  }
  if (verdicts.empty())
    return;
  object["run_lines"] = std::move(verdicts);
  object["run_line_details"] = std::move(details);
}

static void addTest(JUnitSuite &suite, const Outcome &outcome, ExitCode code,
                    ArrayRef<Case> sources, StringRef device, bool isExcused) {
  std::string text;
  llvm::raw_string_ostream os(text);
  printDiagnostics(os, outcome, sources);
  suite.add("check", sources.front().getLabel(),
            code == ExitFailure   ? "failure"
            : code == ExitTrouble ? "error"
            : !outcome.is<Passed>() && (outcome.is<Declined>() || isExcused)
                ? "skipped"
                : "",
            summarize(outcome) + (device.empty() ? "" : " on ") + device.str(),
            text);
}

void CaseResults::add(const SectionResult &section, ArrayRef<Case> sources) {
  const Outcome &outcome = section.getGravest().outcome;
  StringRef blamedPass = section.getGravest().blamedPass;
  const Case &subject = sources.front();
  Directives directives = llvm::expectedToOptional(subject.parseDirectives())
                              .value_or(Directives());
  if (directives.expect.empty() && sources.size() > 1)
    directives.expect =
        llvm::expectedToOptional(sources.back().parseDirectives())
            .value_or(Directives())
            .expect;
  ExitCode own = getExitCode(outcome.getVerdict());
  bool hasExpectation = expects && !directives.expect.empty();
  bool isExpected = hasExpectation &&
                    llvm::is_contained(directives.expect, outcome.getVerdict());
  std::string wanted = joinNames(directives.expect, " or ");
  if (hasExpectation)
    own = isExpected ? ExitOk : own == ExitOk ? ExitFailure : own;
  const std::optional<std::string> &excuse = section.getGravest().excuse;
  numExcused += excuse.has_value();
  if (excuse)
    own = ExitOk;
  code = combine(code, own);
  numTroubles += own == ExitTrouble;
  CaseRecord record;
  record.setOutcome(outcome);
  counts.add(record);
  unexpected += hasExpectation && !isExpected;
  if (outcome.getVerdict() == Verdict::Unsupported &&
      !outcome.as<NotJudged>().missing.empty())
    ++missing[outcome.as<NotJudged>().missing];
  std::string device =
      llvm::any_of(outcome.executed,
                   [](Executor ran) { return bool(getInfo(ran).api); })
          ? options.executors.describeGpus()
          : "";
  if (junit)
    addTest(*junit, outcome, own, sources, device, excuse.has_value());

  llvm::raw_ostream &os = consoleOut();
  if (asJson) {
    json::Object object = toResultJSON(*options.target, subject, outcome);
    addRunLines(section, object);
    if (!device.empty())
      object["device"] = jsonText(device);
    if (!blamedPass.empty())
      object["pass"] = jsonText(blamedPass);
    if (excuse)
      object["xfail"] = jsonText(*excuse);
    if (hasExpectation) {
      object["expected"] = directives.expect;
      object["as_expected"] = isExpected;
    }
    os << json::Value(std::move(object)) << "\n";
  } else if (excuse) {
    os << subject.getLabel() << ": " << getName(outcome.getVerdict())
       << ", as listed: " << *excuse << "\n";
  } else {
    os << subject.getLabel() << ": " << summarize(outcome);
    if (expects)
      os << (isExpected       ? ", as expected"
             : hasExpectation ? ", but expected " + wanted
                              : ", with no EXPECT line");
    os << "\n";
    if (!isExpected)
      printDiagnostics(os, outcome, sources);
    if (!isExpected && outcome.is<Passed>())
      printBasis(os, outcome.as<Passed>());
    if (!isExpected && !device.empty())
      os << "note: the kernels ran on " << device << "\n";
    if (!isExpected && !blamedPass.empty())
      os << "note: first wrong after the pass " << blamedPass << "\n";
    if (!isExpected && section.runs.size() > 1)
      for (const SectionResult::Run &run : section.runs)
        os << "note: " << getName(run.outcome.getVerdict()) << " under "
           << (run.line ? strfmt("the RUN line on line {0}", run.line)
                        : "its schedule")
           << "\n";
    // Sizes and scalars that were searched for are worth knowing.
    if (!isExpected && !outcome.notesGiveArgs &&
        outcome.args.find_first_not_of("_, ") != std::string::npos &&
        outcome.args !=
            joined(directives.args.value_or(std::vector<std::string>())))
      os << "note: ran with ARGS: " << outcome.args << "\n";
  }
  llvm::outs().flush();
}

void CaseResults::printTables(llvm::raw_ostream &os) const {
  constexpr size_t kMostShown = 10;
  const Counts &total = counts.total;
  auto printRow = [&](StringRef name, int64_t count) {
    os << strfmt("  {0,-12} {1,6} {2,5:p0}\n", name, count,
                 double(count) / double(total.cases));
  };
  for (auto [verdict, count] : total.verdicts)
    printRow(getName(verdict), count);
  printRow("judged", total.cases - total.count(ExitTrouble));
  std::vector<std::pair<std::string, int64_t>> commonest(missing.begin(),
                                                         missing.end());
  llvm::sort(commonest, [](const auto &lhs, const auto &rhs) {
    return std::tie(rhs.second, lhs.first) < std::tie(lhs.second, rhs.first);
  });
  if (!commonest.empty())
    os << "missing here, by sections:\n";
  for (const auto &[name, count] : ArrayRef(commonest).take_front(kMostShown))
    os << strfmt("  {0,6}  {1}\n", count, name);
}

Tally CaseResults::finish() const {
  if (int64_t total = counts.total.cases; total > 1) {
    SmallVector<std::string> parts;
    for (auto [verdict, count] : counts.total.verdicts)
      parts.push_back(strfmt("{0} {1}", count, getName(verdict)));
    (asJson ? consoleErr() : consoleOut())
        << total << " cases: " << joined(parts)
        << (numExcused ? strfmt("; {0} as listed", numExcused) : "")
        << (expects ? strfmt("; {0} not as expected\n", unexpected) : "\n");
    printTables(asJson ? consoleErr() : consoleOut());
  }
  Tally tally{code};
  if (numTroubles)
    tally.addTrouble(strfmt("{0} of {1} sections could not be judged",
                            numTroubles, counts.total.cases));
  if (std::optional<std::string> shortfall = counts.findDeviceShortfall();
      shortfall && !options.executors.isAuto && options.executors.hasGpus()) {
    consoleErr() << "error: " << *shortfall << "\n";
    tally.addTrouble(*shortfall);
  }
  return tally;
}
