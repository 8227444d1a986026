#include "report/RunText.h"

#include "triage/Title.h"

#include "llvm/ADT/StringSwitch.h"

using namespace forall;

static void printFindings(llvm::raw_ostream &os, StringRef title,
                          ArrayRef<Finding> findings, StringRef out) {
  os << (findings.empty() ? "no " + title + "\n"
                          : title + ", the gravest first:\n");
  std::vector<Finding> ranked = findings;
  llvm::sort(ranked, ranksHigher);
  for (const Finding &finding : ranked)
    os << strfmt("  {0}\n    {1}/{2}/case.mlir{3}\n    {4} hit{5} of {6}\n",
                 finding.title, out, finding.folder,
                 finding.isFlaky ? " (flaky)" : "", finding.hits,
                 finding.hits == 1 ? "" : "s", finding.cause);
}

/// `key` is one of `RunCounts::skipped`, such as "cuda: threads".
static std::string describeSkips(StringRef key, int64_t count) {
  auto [who, reason] = key.split(": ");
  std::string cases = strfmt("{0} case{1}", count, count == 1 ? "" : "s");
  StringRef why =
      llvm::StringSwitch<StringRef>(reason)
          .Case("input", "the compiler cannot read the program")
          .Case("pass", "the compiler lacks a pass")
          .Case("hangs", "earlier cases of the batch hung")
          .Case("output", "the compiler's output has an op or a size that "
                          "cannot be run here")
          .Case("suspect", "the compiler's output cannot be read here")
          .Case("lowering", "the program cannot be lowered to kernels")
          .Case("not-mapped", "no loop is mapped to a GPU")
          .Default("");
  return (who == "target" ? cases + " not judged"
                          : cases + " not run under " + who.str()) +
         ": " +
         (why.empty() ? "see `" + reason.str() + "` in docs/gpu.md"
                      : why.str());
}

void forall::printRun(llvm::raw_ostream &os, const Summary &run,
                      ArrayRef<Finding> findings, StringRef out) {
  const RunCounts &counts = run.counts;
  const Counts &total = counts.total;
  os << strfmt("{0} cases in {1:f1} s, seed {2}; {3:p1} were really fused or "
               "transformed\n",
               total.cases, run.seconds, run.seed, total.getTransformedShare());
  for (auto [verdict, count] : total.verdicts)
    os << strfmt("  {0,-12} {1,9}\n", getName(verdict), count);
  os << total.describeProved() << "\n";
  if (auto kept = counts.families.find(kMutantFamily.str()); counts.mutants)
    os << strfmt("{0} of {1} mutants were valid and defined\n",
                 kept == counts.families.end() ? 0 : kept->second.cases,
                 counts.mutants);
  if (auto only = counts.discarded.find("only-compiled");
      only != counts.discarded.end())
    os << only->second
       << " more were too large or could not be run, and were checked only for "
          "crashes and invalid IR\n";
  for (const std::string &line : counts.describePasses())
    os << line << "\n";
  os << "executed: " << counts.describeExecuted(run.device) << "\n";
  for (const auto &[name, count] : counts.skipped)
    os << describeSkips(name, count) << "\n";
  if (counts.families.size() > 1)
    for (const auto &[name, own] : counts.families)
      os << strfmt(
          "  {0,-15} {1,7} cases, {2,6:p1} transformed, {3,6} failing\n", name,
          own.cases, own.getTransformedShare(), own.count(ExitFailure));
  if (!run.fault.empty())
    os << "the fault " << run.fault << " was injected into " << counts.injected
       << " cases\n";
  if (run.unconfirmed)
    os << run.unconfirmed
       << " failures did not show again in a fresh process, and do not count\n";
  if (!run.known.empty())
    os << "known issues, by hits:\n";
  for (const auto &[id, hit] : run.known)
    os << strfmt("  {0,7}  {1}\n", hit.hits, id);
  for (const auto &[id, reason] : run.stale)
    os << "stale known issue " << id << ": " << reason << "\n";
  printFindings(os, "new findings", findings, out);
}

void forall::printCoverage(llvm::raw_ostream &os,
                           const CoverageRecord &record) {
  constexpr size_t kMostShown = 20;
  os << strfmt("{0} blocks of {1} were reached\n", record.countReached(),
               record.library);
  for (const auto &[name, file] : record.files) {
    if (!file.unreached)
      continue;
    os << strfmt("  {0}: {1} of {2} blocks\n", name, file.countReached(),
                 file.numBlocks);
    for (const std::string &function :
         ArrayRef(*file.unreached).take_front(kMostShown))
      os << "    never reached: " << function << "\n";
    if (file.unreached->size() > kMostShown)
      os << strfmt("    and {0} more, which coverage.json lists\n",
                   file.unreached->size() - kMostShown);
  }
}

void forall::printGate(llvm::raw_ostream &os, const GateResult &gate,
                       StringRef out) {
  os << strfmt("baseline:  {0}\ncandidate: {1}\n{2}\n",
               gate.baseline->describe(), gate.candidate->describe(),
               gate.describeRun());
  for (const std::string &line : gate.describePasses())
    os << line << "\n";
  for (const ChangeSection &section : llvm::reverse(getChangeSections())) {
    if (gate.count(section.change))
      os << section.title << ", by cases:\n";
    for (const GateResult::Group &group : gate.groups)
      if (group.change == section.change)
        os << strfmt("  {0,7}  {1}{2}\n", group.cases, group.describe(),
                     group.example == group.name ? "" : "  " + group.example)
           << (group.change == Change::Unjudged ||
                       group.change == Change::NewError
                   ? strfmt("           {0}\n", group.detail)
                   : "");
  }
  if (!gate.suspects.empty())
    printFindings(os, "Suspect output", gate.suspects, out);
  if (!gate.regressions.empty())
    printFindings(os, "Regressions", gate.regressions, out);
  os << gate.getHeadline() << "\n";
}
