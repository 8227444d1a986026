#include "check/Sandbox.h"

#include "core/Files.h"
#include "targets/Diagnostics.h"

using namespace forall;
namespace json = llvm::json;

/// A context never frees the types and attributes that it has seen.
constexpr unsigned kRequestsPerChild = 10000;

/// The interpreter has a step limit, so this only catches faults of our own.
constexpr double kHarnessTimeout = 300;

Sandbox::Sandbox(mlir::MLIRContext &context, CheckOptions checkOptions)
    : timeout(checkOptions.timeout), context(context),
      options(std::move(checkOptions)), runner(context, options),
      child([this](StringRef request) { return serve(request); }),
      devices(options) {}

void Sandbox::restart() {
  child.stop();
  numServed = 0;
}

/// A request is a line of JSON, then the case's bytes as they are. The child is
/// a copy of this process, so a query can travel as its address.
std::string Sandbox::serve(StringRef request) {
  auto [header, text] = request.split('\n');
  json::Value parsed = llvm::cantFail(json::parse(header));
  const json::Array &fields = *parsed.getAsArray();
  auto query = llvm::bit_cast<Query>(*fields[0].getAsInteger());
  options.target->timeout = *fields[3].getAsNumber();
  options.target->poisonFreedMemory = *fields[4].getAsBoolean();
  return toJsonLine(
      query(runner, {fields[1].getAsString()->str(), text.str()}, fields[2]));
}

static bool isCompilerPhase(StringRef phase) {
  return phase == "transform" || phase == "verify" || phase == "lower";
}

Outcome Sandbox::explainDeath(const ChildProcess::Reply &reply) const {
  bool hung = reply.status == ChildProcess::Reply::TimedOut;
  Outcome outcome =
      explainCompilerDeath(hung, timeout, reply.text, reply.frames);
  if (outcome.verdict == Verdict::InvalidIR && isCompilerPhase(reply.phase) &&
      reply.phase != "lower")
    return outcome;
  auto replace = [&](Verdict verdict, const Twine &message) {
    outcome.verdict = verdict;
    outcome.message = {message.str()};
  };
  // The kernel's out-of-memory killer, or a user, but not the compiler itself.
  if (!hung && reply.text == "signal SIGKILL") {
    replace(Verdict::Error, "the worker process was killed");
  } else if (reply.phase == "input") {
    replace(Verdict::BadInput, "MLIR's parser cannot take this input: it " +
                                   (hung ? "does not finish; see --timeout"
                                         : "dies of " + reply.text));
  } else if (reply.phase == "exchange") {
    replace(Verdict::Unsupported,
            "reading the target's output ends with " + reply.text);
    outcome.skipped["target"] = "output";
  } else if (!isCompilerPhase(reply.phase) &&
             (StringRef(reply.printed).contains("bad_alloc") ||
              StringRef(reply.printed).contains("out of memory"))) {
    replace(Verdict::Unsupported,
            "there is not enough memory to run this program; "
            "--max-elements bounds what is tried");
    outcome.frames.clear();
  } else if (!isCompilerPhase(reply.phase)) {
    replace(Verdict::Error, "the harness " + (hung ? "ran out of time"
                                                   : "died of " + reply.text));
  } else if (reply.phase == "lower" &&
             llvm::none_of(reply.frames, [](StringRef frame) {
               return frame.starts_with("mlir::bufferization::");
             })) {
    // Bufferization is MLIR's. The rest of the lowering is ours.
    replace(Verdict::Error, "the lowering for sim ended with " + reply.text);
  }
  outcome.stage = reply.phase;
  if (!reply.printed.empty())
    outcome.notes.push_back({"it printed: " + reply.printed});
  return outcome;
}

std::optional<json::Value> Sandbox::ask(Query query, const Case &input,
                                        json::Value details, Outcome *death) {
  // Compiling takes up what the request before it left in the child.
  if (numServed >= kRequestsPerChild && query != compileJob)
    restart();
  ++numServed;
  child.send(toJsonLine(json::Array{llvm::bit_cast<int64_t>(query),
                                    jsonText(input.name), std::move(details),
                                    timeout, poisonFreedMemory}) +
             "\n" + input.getPlacedText());
  ChildProcess::Reply reply = child.receive([&](StringRef phase) {
    return phase == "input"         ? options.getParseTimeout()
           : isCompilerPhase(phase) ? timeout
                                    : std::max(kHarnessTimeout, timeout);
  });
  journal = std::move(reply.journal);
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

static json::Value checkOriginal(CaseRunner &runner, const Case &input,
                                 const json::Value &) {
  return runner.checkOriginalUnderSim(input);
}

Outcome Sandbox::askForOutcome(Query query, const Case &input,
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

  // Our MLIR's bufferization is no part of another compiler.
  if (options.target->isExternal() ||
      attempt(checkOriginal).verdict != Verdict::Pass) {
    details["skip_sim"] = true;
    return attempt(query);
  }
  return outcome;
}

static json::Value checkSteps(CaseRunner &runner, const Case &input,
                              const json::Value &details) {
  const json::Object &fields = *details.getAsObject();
  runner.skipsSim = fields.getBoolean("skip_sim").value_or(false);
  return runner.check(input, {unsigned(*fields.getInteger("begin")),
                              unsigned(*fields.getInteger("end"))});
}

static json::Value compareWith(CaseRunner &runner, const Case &before,
                               const json::Value &details) {
  const json::Object &fields = *details.getAsObject();
  runner.skipsSim = fields.getBoolean("skip_sim").value_or(false);
  return runner.compare(before, {fields.getString("name")->str(),
                                 fields.getString("text")->str()});
}

Sandbox::Staged Sandbox::stageSteps(const Case &input, StepRange steps,
                                    bool withSim) {
  return stage(input, steps.begin,
               askForOutcome(checkSteps, input,
                             json::Object{{"begin", steps.begin},
                                          {"end", steps.end},
                                          {"skip_sim", !withSim}}));
}

Outcome Sandbox::probe(const Case &input, StepRange steps, bool withSim) {
  Staged staged = stageSteps(input, steps, withSim);
  return std::move(finish(staged).front());
}

/// Several cases for one request: their texts one after another, and in `index`
/// their names and sizes.
static Case packCases(ArrayRef<Case> inputs, json::Array &index) {
  Case all;
  for (const Case &input : inputs) {
    std::string text = input.getPlacedText();
    index.push_back(jsonText(input.name));
    index.push_back(int64_t(text.size()));
    all.text += text;
  }
  return all;
}

static std::vector<Case> unpackCases(const Case &all,
                                     const json::Array &index) {
  std::vector<Case> inputs;
  for (size_t i = 0, start = 0; i < index.size(); i += 2) {
    size_t size = *index[i + 1].getAsInteger();
    inputs.push_back(
        {index[i].getAsString()->str(), all.text.substr(start, size)});
    start += size;
  }
  return inputs;
}

static json::Value prefetchCases(CaseRunner &runner, const Case &all,
                                 const json::Value &details) {
  const json::Array &fields = *details.getAsArray();
  runner.prefetch(unpackCases(all, *fields[1].getAsArray()),
                  *fields[0].getAsBoolean());
  return nullptr;
}

void Sandbox::prefetch(ArrayRef<Case> inputs, bool forBlame) {
  if (!options.target->isExternal() || inputs.empty())
    return;
  json::Array index;
  Case all = packCases(inputs, index);
  ask(prefetchCases, all, json::Array{forBlame, std::move(index)});
}

static json::Value checkEach(CaseRunner &runner, const Case &all,
                             const json::Value &index) {
  runner.skipsSim = false;
  for (const Case &input : unpackCases(all, *index.getAsArray()))
    if (!ChildProcess::addToJournal(toJsonLine(runner.check(input)) + "\n"))
      break;
  return nullptr;
}

void Sandbox::probeSome(ArrayRef<Case> inputs, std::vector<Outcome> &outcomes) {
  json::Array index;
  Case all = packCases(inputs, index);
  Outcome death;
  bool lives = ask(checkEach, all, std::move(index), &death).has_value();
  size_t numDone = 0;
  for (StringRef rest = journal; !rest.empty() && numDone < inputs.size();
       ++numDone) {
    auto [line, next] = rest.split('\n');
    std::optional<Outcome> outcome =
        llvm::expectedToOptional(json::parse<Outcome>(line));
    if (!outcome) {
      // The child's heap is damaged, and any death was of a later case.
      restart();
      death = {};
      lives = false;
      break;
    }
    outcomes.push_back(std::move(*outcome));
    rest = next;
  }
  numServed += lives ? numDone : 0;
  if (numDone < inputs.size())
    outcomes.push_back(death.stage == "transform" || death.stage == "verify"
                           ? std::move(death)
                           : probe(inputs[numDone]));
}

std::vector<Outcome> Sandbox::probeAll(ArrayRef<Case> inputs) {
  prefetch(inputs, /*forBlame=*/false);
  // Kernels are compiled from what each case leaves in the child.
  if (!options.executors.getDevices().empty() || inputs.size() == 1) {
    std::vector<Staged> cases;
    for (const Case &input : inputs)
      cases.push_back(stageSteps(input, {}, /*withSim=*/true));
    return finish(cases);
  }
  std::vector<Outcome> outcomes;
  while (outcomes.size() < inputs.size())
    probeSome(inputs.drop_front(outcomes.size()), outcomes);
  return outcomes;
}

std::vector<Outcome> Sandbox::checkAll(ArrayRef<Case> inputs) {
  if (inputs.size() == 1)
    return {check(inputs.front())};
  std::vector<Outcome> outcomes = probeAll(inputs);
  // A failure may have damaged the child for all that came after it.
  std::vector<size_t> doubtful;
  std::vector<Case> again;
  for (auto [i, outcome] : llvm::enumerate(outcomes))
    if (isFailure(outcome.verdict) ||
        (!doubtful.empty() && outcome.isTrouble()))
      doubtful.push_back(i);
  // Starting a tool is slow. What it says again after other cases than before
  // is no effect of those, and only the rest need a process each.
  if (options.target->isExternal()) {
    auto isSteady = [&](size_t i) {
      return !llvm::is_contained({Verdict::Crash, Verdict::Hang},
                                 outcomes[i].verdict);
    };
    auto steady = llvm::filter_to_vector(llvm::reverse(doubtful), isSteady);
    for (size_t i : steady)
      again.push_back(inputs[i]);
    restart();
    for (auto [i, second] : llvm::zip_equal(steady, probeAll(again)))
      if (second.verdict == outcomes[i].verdict &&
          second.message.text == outcomes[i].message.text)
        llvm::erase(doubtful, i);
  }
  for (size_t i : doubtful) {
    restart();
    outcomes[i] = check(inputs[i]);
  }
  return outcomes;
}

Outcome Sandbox::check(const Case &input) {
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

Outcome Sandbox::compare(const Case &before, const Case &after) {
  Staged staged = stage(
      before, 0,
      askForOutcome(compareWith, before,
                    json::Object{{"name", jsonText(after.name)},
                                 {"text", jsonText(after.getPlacedText())}}));
  return std::move(finish(staged).front());
}
