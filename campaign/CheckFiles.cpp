#include "campaign/CheckFiles.h"

#include "campaign/CheckOutput.h"
#include "campaign/Scheduler.h"
#include "compiler/Registration.h"
#include "core/Console.h"
#include "core/Pipeline.h"
#include "report/BugReport.h"
#include "report/Progress.h"
#include "store/XfailList.h"
#include "triage/Blame.h"
#include "triage/Confirm.h"
#include "triage/Triage.h"

#include <deque>

using namespace forall;

namespace {
/// One case for each RUN line, unless its file could not be read.
struct Section {
  std::vector<Case> cases;
  std::string problem;
  /// For each case: by verdict, why it may get that.
  std::vector<std::map<Verdict, std::string>> excuses;
  /// Only the main process needs it.
  SectionName name;
  FORALL_FIELDS(cases, problem, excuses)
};

struct CheckSections {
  std::vector<Section> sections;
  bool makesFindings = false, hasList = false;
  FORALL_FIELDS(sections, makesFindings, hasList)

  struct Reply {
    std::vector<SectionResult> results;
    std::vector<Finding> findings;
    FORALL_FIELDS(results, findings)
  };
  Reply serve(Sandbox &sandbox) const;
};

/// Reads one file at a time, as its sections are needed.
class SectionReader {
public:
  SectionReader(ArrayRef<std::string> files, const FileOptions &options)
      : files(files), options(options) {}
  /// At most `count` sections. Empty after the last.
  std::vector<Section> take(size_t count);

private:
  void readNextFile();

  ArrayRef<std::string> files;
  const FileOptions &options;
  /// The sections of the current file that are left.
  std::deque<Section> left;
};
} // namespace

void SectionReader::readNextFile() {
  FileSource file(files.consume_front(), options);
  std::vector<Case> texts;
  for (uint64_t number : llvm::seq(file.size())) {
    SourcedCase next = file.get(number);
    if (texts.empty() || next.input.section != texts.back().section) {
      texts.push_back(next.input);
      left.push_back({.problem = next.problem});
    }
    left.back().cases.push_back(std::move(next.input));
  }
  for (auto [section, name] : llvm::zip_equal(left, nameSections(texts)))
    section.name = name;
}

std::vector<Section> SectionReader::take(size_t count) {
  std::vector<Section> sections;
  while (sections.size() < count && !(left.empty() && files.empty())) {
    if (left.empty()) {
      readNextFile();
      continue;
    }
    sections.push_back(std::move(left.front()));
    left.pop_front();
  }
  return sections;
}

/// The outcomes that `list` allows the cases of `section`. While the list is
/// written, that is all but a failure of this tool itself.
static void addExcuses(Section &section, const XfailList &list, bool isUpdate) {
  for (auto [input, excuses] :
       llvm::zip_equal(section.cases, section.excuses)) {
    const XfailEntry *entry = list.find(input, section.name);
    for (Verdict verdict :
         llvm::enum_seq_inclusive(Verdict(), Verdict::Last,
                                  llvm::force_iteration_on_noniterable_enum)) {
      if (getExitCode(verdict) == ExitOk || verdict == Verdict::Error)
        continue;
      if (entry && entry->allows(verdict))
        excuses[verdict] = entry->reason;
      else if (isUpdate)
        excuses[verdict] = "new in this update";
    }
  }
}

/// The pass of the case's pipeline that is to blame for `outcome`, if any.
static std::string findBlamedPass(Sandbox &sandbox, const Case &input,
                                  const Outcome &outcome) {
  size_t numPasses = splitPipeline(input.pipeline).size();
  bool isOwn = outcome.as<Miscompiled>().misconverted.empty();
  if (!outcome.isFailure() ||
      (isOwn && numPasses == 0 && input.driver == Driver::Opt))
    return "";

  std::string step = blame(sandbox, input, outcome).front().stepName;
  sandbox.restart();
  return StringRef(step).split(kPassStep).second.str();
}

CheckSections::Reply CheckSections::serve(Sandbox &sandbox) const {
  // A user's test may be large, so that each smaller case takes a while.
  constexpr unsigned kBudget = 300;
  std::vector<Case> inputs;
  for (const Section &section : sections)
    if (section.problem.empty())
      llvm::append_range(inputs, section.cases);
  std::vector<Outcome> outcomes = checkCases(sandbox, inputs);

  Reply reply;
  auto next = outcomes.begin();
  for (const Section &section : sections) {
    SectionResult &result = reply.results.emplace_back();
    for (auto [input, excuses] :
         llvm::zip_equal(section.cases, section.excuses)) {
      Outcome outcome = section.problem.empty()
                            ? std::move(*next++)
                            : Outcome::make(Verdict::BadInput, section.problem)
                                  .at(Stage::Input);
      // With a list, an error that the test does not announce is news too.
      if (hasList && outcome.as<Declined>().isRefusal &&
          !input.pipeline.empty() && !interpretsSchedule(input.pipeline) &&
          !input.expectsErrors()) {
        outcome.result = NotJudged{Reason::Unsupported};
        outcome.message.text.insert(0, "the passes fail with an error: ");
      }
      SectionResult::Run &run = result.runs.emplace_back(
          SectionResult::Run{input.runLine, input.pipeline, outcome});
      if (auto listed = excuses.find(outcome.getVerdict());
          listed != excuses.end()) {
        run.excuse = listed->second;
        continue;
      }
      run.blamedPass = findBlamedPass(sandbox, input, outcome);
      if (!makesFindings || !outcome.isFailureOrSuspect())
        continue;
      if (std::optional<Finding> finding =
              triage(sandbox, input, {kBudget}).finding)
        addBugReport(reply.findings.emplace_back(std::move(*finding)),
                     *sandbox.getOptions().target);
    }
  }
  return reply;
}

/// A batch holds its verdicts back, and may leave other jobs idle. So batches
/// start with one section, and grow only as far as that saves time.
static size_t getBatchSize(const Sandbox &sandbox, size_t numEarlier,
                           unsigned jobs) {
  constexpr size_t kMost = 8;
  return std::min(1 + (numEarlier / jobs),
                  sandbox.getOptions().executors.hasGpus()
                      ? sandbox.getBatchSize()
                      : kMost);
}

Expected<ExitCode> forall::checkFiles(ArrayRef<std::string> files,
                                      const CheckFilesOptions &options) {
  CaseResults results(options.check, options.json, options.expects);
  std::optional<XfailList> xfail;
  if (!options.xfail.empty())
    if (Error error = XfailList::load(options.xfail, options.updatesXfail)
                          .moveInto(xfail))
      return error;
  std::optional<CheckOutput> output;
  if (!options.out.empty()) {
    if (Error error = output.emplace(options.out)
                          .open(files, options.check, options.jobs))
      return error;
    results.junit = &output->junit;
  }
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  Sandbox sandbox(*context, options.check);
  SectionReader reader(files, options.reading);
  Progress progress;
  std::deque<Section> unreported;

  auto getTask = [&](size_t number) -> std::optional<CheckSections> {
    progress.clear();
    CheckSections task{reader.take(getBatchSize(sandbox, number, options.jobs)),
                       output.has_value(), xfail.has_value()};
    for (Section &section : task.sections) {
      section.excuses.resize(section.cases.size());
      if (xfail)
        addExcuses(section, *xfail, options.updatesXfail);
      unreported.push_back(section);
    }
    return task.sections.empty() ? std::nullopt
                                 : std::optional(std::move(task));
  };
  auto collect = [&](CheckSections::Reply &reply) -> Error {
    progress.clear();
    for (const SectionResult &result : reply.results) {
      const Section &section = unreported.front();
      results.add(result, {section.cases.front(),
                           options.check.script.value_or(Case())});
      for (auto [input, run] : llvm::zip_equal(section.cases, result.runs))
        if (xfail)
          xfail->record(input, section.name, section.cases.size() > 1,
                        run.outcome);
      unreported.pop_front();
    }
    for (Finding &finding : reply.findings)
      if (Error error = output->add(std::move(finding), [&](const Twine &news) {
            progress.say(news);
          }))
        return error;
    return Error::success();
  };
  auto showProgress = [&] {
    if (unreported.empty())
      return;
    progress.update([&] {
      const Counts &total = results.getCounts().total;
      return strfmt(
          "file {0} of {1}: {2} sections, {3} failing, {4} not judged",
          llvm::find(files.drop_back(), unreported.front().cases.front().name) -
              files.begin() + 1,
          files.size(), total.cases, total.count(ExitFailure),
          total.count(ExitTrouble));
    });
  };
  Error error = Scheduler(options.jobs, sandbox)
                    .runInOrder<CheckSections>(getTask, collect, showProgress);
  progress.clear();
  if (error)
    return error;
  Tally tally = results.finish();
  if (xfail)
    for (const std::string &line : xfail->describeStale())
      consoleErr() << "note: " << line
                   << (options.updatesXfail ? "; it is dropped\n"
                                            : "; --update-xfail drops it\n");
  if (xfail && options.updatesXfail && (error = xfail->update()))
    return error;
  if (output && (error = output->close(results.getCounts(), tally)))
    return error;
  return tally.code;
}
