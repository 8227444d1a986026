#include "store/GateResult.h"

#include "core/Files.h"

using namespace forall;
namespace json = llvm::json;

static constexpr StringRef kNotExercised =
    "the patch was not exercised: both sides produce the same IR for every "
    "case";

ArrayRef<ChangeSection> forall::getChangeSections() {
  static constexpr ChangeSection kSections[] = {
      {Change::NewError, "new_errors", "Errors that only the candidate gives"},
      {Change::Lost, "lost", "Fusions that the candidate declines"},
      {Change::Unjudged, "unjudged",
       "Cases that may differ, and were not judged"},
      {Change::Fix, "fixes", "Fixes"},
      {Change::Common, "common", "Failures common to both"},
      {Change::NotCompared, "not_compared", "Not compared"}};
  return kSections;
}

std::string GateResult::Group::describe() const {
  return strfmt("{0}: {1} -> {2}", name, getName(baseline), getName(candidate));
}

int64_t GateResult::count(Change change) const {
  int64_t sum = 0;
  for (const Group &group : groups)
    sum += group.change == change ? group.cases : 0;
  return sum;
}

std::optional<std::string> GateResult::findTrouble() const {
  constexpr int64_t kLeastPercent = 10;
  if (run.counts.troubles)
    return strfmt("the harness could not judge {0} cases", run.counts.troubles);
  if (!unreadable.empty())
    return unreadable.front();
  for (const std::string &pass : changedPasses)
    if (auto own = run.counts.passes.find(pass);
        own == run.counts.passes.end() || !own->second.changed)
      return strfmt("the patch changes {0}, which {1}; it needs a test that "
                    "the candidate can read, and that this pass changes",
                    pass,
                    own == run.counts.passes.end()
                        ? "no case ran"
                        : "left each of its cases as it was");
  if (int64_t number = count(Change::Unjudged))
    return strfmt(
        "{0} cases could not be judged, and the two sides may differ on them",
        number);
  if (!suspects.empty())
    return "the candidate gives suspect output, which cannot be read here";
  if (tested == 0 || tested * 100 < run.counts.total.cases * kLeastPercent)
    return strfmt(
        "next to nothing was tested: the candidate transformed {0} of "
        "{1} cases on which both sides could be judged",
        tested, run.counts.total.cases);
  if (changed == 0 && failsOnUnchanged)
    return kNotExercised.str();
  return run.counts.total.getTransformed() ? run.findIdleExecutor()
                                           : std::nullopt;
}

Tally GateResult::tally() const {
  Tally tally;
  if (std::optional<std::string> trouble = findTrouble())
    tally.addTrouble(*trouble);
  if (!regressions.empty() || llvm::any_of(groups, [&](const Group &group) {
        return fails(group.change);
      }))
    tally.code = ExitFailure;
  return tally;
}

std::string GateResult::getHeadline() const {
  if (size_t number = regressions.size())
    return strfmt("{0} regression{1}", number, number == 1 ? "" : "s");
  if (int64_t number = count(Change::NewError))
    return strfmt("regression: the candidate gives a new error in {0} cases",
                  number);
  if (tally().code == ExitFailure)
    return strfmt("no regression, but fusions were lost in {0} cases",
                  count(Change::Lost));
  std::optional<std::string> trouble = findTrouble();
  if (trouble)
    return "no verdict: " + *trouble;
  if (int64_t number = count(Change::Lost))
    return strfmt(
        "no regression, but the candidate leaves alone what the baseline "
        "transforms, in {0} of the cases; see --fail-on-lost",
        number);
  return changed                  ? "no regression"
         : !changedPasses.empty() ? "no regression: the changed passes produce "
                                    "the same IR as before for every case"
                                  : "no regression, but " + kNotExercised.str();
}

std::string GateResult::describeRun() const {
  std::string text = strfmt(
      "{0} case{6} in {1:f0} s, seed {2}; the candidate transformed {3}, "
      "and differs from the baseline in {4}. Executed: {5}.",
      run.counts.total.cases, run.seconds, run.seed, tested, changed,
      run.counts.executed.empty()
          ? "nothing, as only IR that differs and is valid is run"
          : run.counts.describeExecuted(run.device),
      run.counts.total.cases == 1 ? "" : "s");
  if (run.counts.total.verdicts.contains(Verdict::Pass))
    text += " " + run.counts.total.describeProved() + ".";
  if (run.unconfirmed)
    text += strfmt(" {0} failures of the candidate came and went, or showed on "
                   "the baseline too, and do not count.",
                   run.unconfirmed);
  if (unexamined)
    text +=
        strfmt(" {0} more failures of the candidate alone were not examined "
               "in the time.",
               unexamined);
  return text;
}

std::vector<std::string> GateResult::describePasses() const {
  RunCounts counts;
  // The corpus has many passes that the patch has nothing to do with.
  if (changedPasses.empty())
    counts.passes = run.counts.passes;
  for (const std::string &pass : changedPasses)
    counts.passes[pass] = run.counts.passes.contains(pass)
                              ? run.counts.passes.at(pass)
                              : PassCounts();
  std::vector<std::string> lines = counts.describePasses();
  if (!otherSources.empty())
    lines.push_back(
        "these changed files define no pass, so only the tests of nearby "
        "passes that include their headers were added; name any others: " +
        joined(otherSources));
  return lines;
}

json::Value GateResult::toJSON() const {
  json::Object summary = run.toJSON(), gate;
  for (const ChangeSection &section : getChangeSections()) {
    json::Array items;
    for (const Group &group : groups)
      if (group.change == section.change ||
          (group.change == Change::Unjudged &&
           section.change == Change::NotCompared))
        items.push_back(json::Object{{"name", jsonText(group.name)},
                                     {"baseline", group.baseline},
                                     {"candidate", group.candidate},
                                     {"cases", group.cases},
                                     {"example", jsonText(group.example)},
                                     {"message", jsonText(group.detail)}});
    gate[section.key] = std::move(items);
  }
  for (auto [key, findings] :
       {std::pair("regressions", &regressions), {"suspects", &suspects}})
    gate[key] =
        json::Array(llvm::map_range(*findings, std::mem_fn(&Finding::id)));
  gate["baseline"] = jsonText(baseline->name);
  gate["baseline_version"] = baseline->version;
  gate["changed_passes"] = wire::encode(changedPasses);
  gate["other_sources"] = wire::encode(otherSources);
  gate["tested"] = tested;
  gate["changed"] = changed;
  gate["unexamined"] = unexamined;
  gate["exit_code"] = int(tally().code);
  gate["headline"] = getHeadline();
  summary["gate"] = std::move(gate);
  return summary;
}
