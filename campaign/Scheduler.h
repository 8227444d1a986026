// The one way to spread work over several processes.

#ifndef FORALL_CAMPAIGN_SCHEDULER_H
#define FORALL_CAMPAIGN_SCHEDULER_H

#include "core/Requests.h"

#include "llvm/ADT/FunctionExtras.h"

#include <list>
#include <map>

namespace forall {

/// Keeps a number of jobs busy. A job is a forked process with its own copy of
/// `Workspace`, and a task is a request to one (see Requests.h). Which task
/// comes next, and what its result means, is up to the caller.
///
/// A workspace has a `Sandbox`, so a job outlives any crash of the compiler.
template <typename Workspace>
class Scheduler {
public:
  Scheduler(unsigned numJobs, Workspace &workspace) {
    for (unsigned i = 0; i < numJobs; ++i)
      jobs.emplace_back(workspace);
  }

  /// For `startNext`: gives `task` to the idle job. `finish` gets its reply, as
  /// an `Expected` that holds an error if the job died.
  template <typename Task, typename Finish>
  void start(const Task &task, Finish finish) {
    Job &job = *llvm::find_if(jobs, [](Job &job) { return !job.finish; });
    job.process.post(task);
    job.finish = [finish = std::move(finish)](
                     const ChildProcess::Reply &reply) mutable -> Error {
      if (reply.status == ChildProcess::Reply::Answered)
        if (auto result = fromWire<ReplyTo<Task, Workspace>>(reply.text))
          return finish(std::move(*result));
      return finish(makeError(
          "a job ended with " +
          (reply.status == ChildProcess::Reply::Answered ? "a damaged answer"
                                                         : reply.text) +
          (reply.frames.empty()
               ? ""
               : " in " + joined(ArrayRef(reply.frames).take_front(14),
                                 ", from "))));
    };
  }

  /// Calls `startNext` for each idle job, until it starts nothing and no job is
  /// busy. Calls `goesOn` after each result and a few times a second, and stops
  /// at once if that is false.
  Error run(function_ref<void()> startNext, function_ref<bool()> goesOn) {
    do {
      SmallVector<ChildProcess *> busy;
      for (Job &job : jobs)
        if (!job.finish)
          startNext();
      for (Job &job : jobs)
        if (job.finish)
          busy.push_back(&job.process);
      if (busy.empty())
        break;
      ChildProcess *ready = ChildProcess::waitForAny(busy, 0.2);
      for (Job &job : jobs)
        if (&job.process == ready)
          if (Error error =
                  std::exchange(job.finish, nullptr)(ready->receive()))
            return error;
    } while (goesOn());
    return Error::success();
  }

  /// Runs `getTask(0)`, `getTask(1)` and so on until that gives nothing, and
  /// gives the replies to `collect` in the same order. Calls `tick` a few times
  /// a second.
  template <typename Task, typename Reply = ReplyTo<Task, Workspace>>
  Error runInOrder(function_ref<std::optional<Task>(size_t)> getTask,
                   std::type_identity_t<function_ref<Error(Reply &)>> collect,
                   function_ref<void()> tick = nullptr) {
    size_t numStarted = 0, numCollected = 0;
    std::map<size_t, Reply> waiting;
    auto keep = [&](size_t number, Expected<Reply> reply) -> Error {
      if (Error error = std::move(reply).moveInto(waiting[number]))
        return error;
      for (; waiting.contains(numCollected); waiting.erase(numCollected++))
        if (Error error = collect(waiting[numCollected]))
          return error;
      return Error::success();
    };
    return run(
        [&] {
          if (std::optional<Task> task = getTask(numStarted))
            start(*task, [&, number = numStarted++](Expected<Reply> reply) {
              return keep(number, std::move(reply));
            });
        },
        [&] {
          if (tick)
            tick();
          return true;
        });
  }

private:
  struct Job {
    explicit Job(Workspace &workspace) : process(workspace) {}
    RequestServer<Workspace> process;
    /// Set while it is busy.
    llvm::unique_function<Error(const ChildProcess::Reply &)> finish;
  };
  std::list<Job> jobs;
};

} // namespace forall

#endif // FORALL_CAMPAIGN_SCHEDULER_H
