// A forked helper that answers requests, and may die at any time.

#ifndef FORALL_CORE_CHILDPROCESS_H
#define FORALL_CORE_CHILDPROCESS_H

#include "core/Stage.h"
#include "core/system/Process.h"

#include <functional>
#include <optional>
#include <vector>

namespace forall {

/// The qualified name of the C++ function with this symbol, without template
/// arguments or unnamed namespaces. Empty for any other symbol.
std::string demangleFunction(const char *symbol);

/// Runs a handler in a forked copy of this process, which must have only one
/// thread. The child starts at the first request, starts again after it has
/// died, and never outlives its parent.
class ChildProcess {
public:
  using Handler = std::function<std::string(StringRef request)>;

  struct Reply {
    enum Status : uint8_t { Answered, Died, TimedOut };
    Status status = Answered;
    /// The answer, or else how the child ended, such as "signal SIGSEGV".
    std::string text;
    /// Without an answer: the last `enterStage`, the innermost named
    /// functions, and the end of what the child printed.
    Stage stage = Stage::None;
    std::vector<std::string> frames;
    std::string printed;
    /// What was added to the journal during the request.
    std::vector<std::string> journal;
    /// The addresses of all frames. A forked child has those of its parent.
    std::vector<void *> stack;
  };

  explicit ChildProcess(Handler handler);
  ChildProcess(const ChildProcess &) = delete;
  ChildProcess &operator=(const ChildProcess &) = delete;
  ~ChildProcess();

  void send(StringRef request);
  /// Waits for the answer. A child that stays in one stage for longer than
  /// `limitFor(stage)` seconds is ended. The limit counts its processor time,
  /// so that a busy machine does not make a hang.
  Reply receive(function_ref<double(Stage)> limitFor = nullptr);
  /// Ends the child. The next request gets a fresh one.
  void stop();

  /// One of `children` that has answered or died, or null after `seconds`.
  static ChildProcess *waitForAny(ArrayRef<ChildProcess *> children,
                                  double seconds);

  /// In a child: names what it does next, for the case that it dies doing so.
  static void enterStage(Stage stage);
  /// The last that it has named. A signal handler may ask.
  static Stage getOwnStage();

  /// In a child: keeps `entry` for the parent, without waking it. Unlike an
  /// answer, it outlasts the child's death. False if there is no room.
  static bool addToJournal(StringRef entry);

  /// What a child leaves where its parent can read it afterwards.
  struct LastWords;

private:
  void start();
  void serve();
  Reply collect(Reply::Status status);

  Handler handler;
  LastWords *lastWords = nullptr;
  Process process;
  Channel channel;
  /// A file in memory that takes all that the child prints.
  Descriptor output;
  std::string startError;
};

} // namespace forall

#endif // FORALL_CORE_CHILDPROCESS_H
