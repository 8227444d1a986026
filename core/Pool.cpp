#include "core/Pool.h"

#include "core/ChildProcess.h"
#include "core/Files.h"

#include <list>
#include <map>

using namespace forall;
namespace json = llvm::json;

Error forall::runInOrder(size_t count, unsigned jobs,
                         function_ref<json::Value(size_t)> work,
                         function_ref<Error(const json::Value &)> collect,
                         function_ref<bool(size_t)> isOver) {
  std::list<ChildProcess> processes;
  for (unsigned i = 0; i < jobs; ++i)
    processes.emplace_back([&](StringRef number) {
      return toJsonLine(work(std::stoull(number.str())));
    });
  std::map<ChildProcess *, size_t> running;
  std::map<size_t, std::string> answers;
  for (size_t next = 0, collected = 0;;) {
    for (ChildProcess &process : processes)
      if (next < count && !running.contains(&process) &&
          !(isOver && isOver(next))) {
        process.send(std::to_string(next));
        running[&process] = next++;
      }
    if (running.empty())
      return Error::success();
    ChildProcess *ready = ChildProcess::waitForAny(
        llvm::to_vector(llvm::make_first_range(running)), 1);
    if (!ready)
      continue;
    ChildProcess::Reply reply = ready->receive();
    if (reply.status != ChildProcess::Reply::Answered)
      return makeError("a job ended with " + reply.text);
    answers[running.extract(ready).mapped()] = std::move(reply.text);
    for (; answers.contains(collected); answers.erase(collected++)) {
      Expected<json::Value> answer = json::parse(answers[collected]);
      if (!answer)
        return answer.takeError();
      if (Error error = collect(*answer))
        return error;
    }
  }
}
