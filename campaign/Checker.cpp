#include "campaign/Checker.h"

#include "core/Files.h"
#include "targets/Diagnostics.h"

using namespace forall;
namespace json = llvm::json;

/// A context never frees the types and attributes that it has seen.
constexpr unsigned kRequestsPerChild = 10000;

/// How many of a crash's functions an outcome keeps.
constexpr size_t kNumFrames = 8;

/// The interpreter has a step limit, so this only catches faults of our own.
constexpr double kHarnessTimeout = 300;

Checker::Checker(mlir::MLIRContext &context, CheckOptions checkOptions)
    : timeout(checkOptions.timeout), context(context),
      options(std::move(checkOptions)), evaluator(context, options),
      child([this](StringRef request) { return serve(request); }),
      devices(options) {}

void Checker::restart() {
  child.stop();
  numServed = 0;
}

/// A request is a line of JSON, then the case's bytes as they are. The child is
/// a copy of this process, so a query can travel as its address.
std::string Checker::serve(StringRef request) {
  auto [header, text] = request.split('\n');
  json::Value parsed = llvm::cantFail(json::parse(header));
  const json::Array &fields = *parsed.getAsArray();
  auto query = llvm::bit_cast<Query>(*fields[0].getAsInteger());
  return toJsonLine(query(
      evaluator, {fields[1].getAsString()->str(), text.str()}, fields[2]));
}

static bool isCompilerPhase(StringRef phase) {
  return phase == "transform" || phase == "verify" || phase == "lower";
}

Outcome Checker::explainDeath(const ChildProcess::Reply &reply) const {
  bool hung = reply.status == ChildProcess::Reply::TimedOut;
  Outcome outcome;
  if (isCompilerPhase(reply.phase))
    outcome =
        hung ? Outcome::make(Verdict::Hang,
                             strfmt("the compiler ran for more than {0} s; "
                                    "see --timeout",
                                    llvm::format("%g", timeout)))
             : Outcome::make(Verdict::Crash,
                             "the compiler died of " + reply.text);
  else if (reply.phase == "input")
    outcome =
        Outcome::make(Verdict::BadInput,
                      "MLIR's parser cannot take this input: it " +
                          (hung ? "does not finish" : "dies of " + reply.text));
  else
    outcome = Outcome::make(
        Verdict::Error,
        "the harness " + (hung ? "ran out of time" : "died of " + reply.text));
  // Whether the verifier reports a dangling operand or dies of it depends on
  // what the heap holds.
  if (outcome.verdict == Verdict::Crash && reply.phase != "lower" &&
      llvm::is_contained(reply.frames, "mlir::verify")) {
    outcome = Outcome::make(Verdict::InvalidIR, kDanglingMessage +
                                                    ": the verifier dies of " +
                                                    reply.text);
    outcome.stage = "verify";
    return outcome;
  }
  // Bufferization is MLIR's. The rest of the lowering is ours.
  if (reply.phase == "lower" &&
      llvm::none_of(reply.frames, [](StringRef frame) {
        return frame.starts_with("mlir::bufferization::");
      }))
    outcome = Outcome::make(Verdict::Error,
                            "the lowering for sim ended with " + reply.text);
  // The kernel's out-of-memory killer, or a user, but not the compiler itself.
  if (!hung && reply.text == "signal SIGKILL")
    outcome = Outcome::make(Verdict::Error, "the worker process was killed");
  outcome.stage = reply.phase;
  outcome.frames = ArrayRef(reply.frames).take_front(kNumFrames);
  if (!reply.printed.empty())
    outcome.notes.push_back({"it printed: " + reply.printed});
  return outcome;
}

std::optional<json::Value> Checker::ask(Query query, const Case &input,
                                        json::Value details, Outcome *death) {
  // Compiling takes up what the request before it left in the child.
  if (numServed >= kRequestsPerChild && query != compileJob)
    restart();
  ++numServed;
  child.send(toJsonLine(json::Array{llvm::bit_cast<int64_t>(query),
                                    jsonText(input.name), std::move(details)}) +
             "\n" + input.text);
  ChildProcess::Reply reply = child.receive([&](StringRef phase) {
    return isCompilerPhase(phase) ? timeout : kHarnessTimeout;
  });
  if (reply.status == ChildProcess::Reply::Answered) {
    Expected<json::Value> answer = json::parse(reply.text);
    if (answer)
      return std::move(*answer);
    reply.text = "a damaged answer: " + toString(answer.takeError());
  }
  restart();
  if (death)
    *death = explainDeath(reply);
  return std::nullopt;
}

static json::Value checkOriginal(Evaluator &evaluator, const Case &input,
                                 const json::Value &) {
  return evaluator.checkOriginalUnderSim(input);
}

Outcome Checker::askForOutcome(Query query, const Case &input,
                               json::Object details) {
  auto attempt = [&](Query asked) {
    Outcome outcome;
    json::Path::Root root;
    if (auto answer = ask(asked, input, json::Object(details), &outcome))
      fromJSON(*answer, outcome, root);
    return outcome;
  };
  bool wasFresh = numServed == 0;
  Outcome outcome = attempt(query);
  // A death outside the compiler may be an earlier case's doing.
  if (numServed == 0 && !wasFresh && !isCompilerPhase(outcome.stage))
    outcome = attempt(query);
  if (numServed > 0 || outcome.stage != "lower")
    return outcome;

  if (attempt(checkOriginal).verdict != Verdict::Pass) {
    details["skip_sim"] = true;
    return attempt(query);
  }
  return outcome;
}

static json::Value checkSteps(Evaluator &evaluator, const Case &input,
                              const json::Value &details) {
  const json::Object &fields = *details.getAsObject();
  evaluator.skipsSim = fields.getBoolean("skip_sim").value_or(false);
  return evaluator.check(input, {unsigned(*fields.getInteger("begin")),
                                 unsigned(*fields.getInteger("end"))});
}

static json::Value compareWith(Evaluator &evaluator, const Case &before,
                               const json::Value &details) {
  const json::Object &fields = *details.getAsObject();
  evaluator.skipsSim = fields.getBoolean("skip_sim").value_or(false);
  return evaluator.compare(before, {fields.getString("name")->str(),
                                    fields.getString("text")->str()});
}

std::optional<Compiled> Checker::askForJob(const Case &input,
                                           json::Value request) {
  Outcome death;
  if (auto answer = ask(compileJob, input, std::move(request), &death))
    return readJob(*answer);
  return device::Result::skip(
      "codegen", death.message.text + " while compiling the kernels" +
                     (death.frames.empty() ? "" : ", in " + death.frames[0]));
}

std::optional<Compiled> Checker::compileLast(const Case &input,
                                             StringRef executor) {
  return askForJob(input, requestJob(executor));
}

Compiled Checker::compileOriginal(const Case &input, StringRef executor,
                                  unsigned firstStep) {
  return *askForJob(input, requestOriginalJob(executor, firstStep));
}

Checker::Staged Checker::stage(const Case &input, unsigned firstStep,
                               Outcome outcome) {
  Staged staged{&input, firstStep, std::move(outcome)};
  if (staged.outcome.verdict != Verdict::Pass)
    return staged;
  for (StringRef executor : options.executors.getDevices())
    if (std::optional<Compiled> kernels = compileLast(input, executor))
      staged.kernels.emplace(executor, std::move(*kernels));
    else if (!staged.kernels.empty())
      // The child died of the first, and the lowered program with it.
      staged.kernels.emplace(executor, staged.kernels.begin()->second);
  return staged;
}

Checker::Staged Checker::stageSteps(const Case &input, StepRange steps,
                                    bool withSim) {
  return stage(input, steps.begin,
               askForOutcome(checkSteps, input,
                             json::Object{{"begin", steps.begin},
                                          {"end", steps.end},
                                          {"skip_sim", !withSim}}));
}

void Checker::runOnDevice(StringRef executor,
                          llvm::MutableArrayRef<Staged> cases) {
  std::vector<Staged *> waiting;
  std::vector<const device::Job *> jobs;
  for (Staged &staged : cases) {
    auto found = staged.kernels.find(executor);
    if (found == staged.kernels.end() ||
        staged.outcome.verdict != Verdict::Pass)
      continue;
    if (auto *skip = std::get_if<device::Result>(&found->second)) {
      devices.record(staged.outcome, executor, *skip, nullptr);
      continue;
    }
    waiting.push_back(&staged);
    jobs.push_back(&std::get<device::Job>(found->second));
  }
  for (auto [staged, job, result] :
       llvm::zip_equal(waiting, jobs, devices.run(executor, jobs))) {
    if (result.isFailure()) {
      Compiled unfused =
          compileOriginal(*staged->input, executor, staged->firstStep);
      auto *baseline = std::get_if<device::Job>(&unfused);
      result = device::attribute(
          result, baseline ? devices.run(executor, {baseline}).front()
                           : std::get<device::Result>(unfused));
    }
    devices.record(staged->outcome, executor, result, job);
  }
}

std::vector<Outcome> Checker::finish(llvm::MutableArrayRef<Staged> cases) {
  for (StringRef executor : options.executors.getDevices())
    runOnDevice(executor, cases);
  std::vector<Outcome> outcomes;
  for (Staged &staged : cases)
    outcomes.emplace_back(std::move(staged.outcome)).requireExecution();
  return outcomes;
}

Outcome Checker::probe(const Case &input, StepRange steps, bool withSim) {
  Staged staged = stageSteps(input, steps, withSim);
  return std::move(finish(staged).front());
}

std::vector<Outcome> Checker::probeAll(ArrayRef<Case> inputs) {
  std::vector<Staged> cases;
  for (const Case &input : inputs)
    cases.push_back(stageSteps(input, {}, /*withSim=*/true));
  return finish(cases);
}

std::vector<Outcome> Checker::checkAll(ArrayRef<Case> inputs) {
  if (inputs.size() == 1)
    return {check(inputs.front())};
  std::vector<Outcome> outcomes = probeAll(inputs);
  // A failure may have damaged the child for all that came after it.
  bool isSuspect = false;
  for (auto [input, outcome] : llvm::zip_equal(inputs, outcomes)) {
    if (!isFailure(outcome.verdict) &&
        !(isSuspect && getExitCode(outcome.verdict) == ExitTrouble))
      continue;
    isSuspect = true;
    restart();
    outcome = check(input);
  }
  return outcomes;
}

Outcome Checker::check(const Case &input) {
  bool wasFresh = numServed == 0;
  Outcome outcome = probe(input);
  if (!isFailure(outcome.verdict))
    return outcome;
  restart();
  if (!wasFresh) {
    outcome = probe(input);
    restart();
  }
  return outcome;
}

Outcome Checker::compare(const Case &before, const Case &after) {
  Staged staged =
      stage(before, 0,
            askForOutcome(compareWith, before,
                          json::Object{{"name", jsonText(after.name)},
                                       {"text", jsonText(after.text)}}));
  return std::move(finish(staged).front());
}
