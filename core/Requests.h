// Typed requests to a child process.
//
// A request is a struct that can travel (see Wire.h), and that says what the
// child does with it. `State` is what the child keeps between requests:
//
//   struct CountOps {
//     Case input;
//     FORALL_FIELDS(input)
//     unsigned serve(State &state) const;
//   };

#ifndef FORALL_CORE_REQUESTS_H
#define FORALL_CORE_REQUESTS_H

#include "core/ChildProcess.h"
#include "core/Wire.h"

namespace forall {

template <typename Request, typename State>
using ReplyTo =
    decltype(std::declval<const Request &>().serve(std::declval<State &>()));

/// A child process that serves requests on its own copy of `state`.
template <typename State>
class RequestServer : public ChildProcess {
public:
  explicit RequestServer(State &state)
      : ChildProcess([&state](StringRef bytes) {
          llvm::msgpack::Reader in(bytes);
          size_t kind = 0;
          wire::read(in, kind);
          return getHandlers().at(kind)(in, state);
        }) {}

  /// Its answer is `toWire` of a `ReplyTo<Request, State>`.
  template <typename Request>
  void post(const Request &request) {
    send(toWire(kKind<Request>, request));
  }

private:
  using Handler = std::string (*)(llvm::msgpack::Reader &, State &);

  static std::vector<Handler> &getHandlers() {
    static std::vector<Handler> handlers;
    return handlers;
  }

  template <typename Request>
  static size_t addHandler() noexcept {
    getHandlers().push_back([](llvm::msgpack::Reader &in, State &state) {
      Request request;
      wire::read(in, request);
      return toWire(request.serve(state));
    });
    return getHandlers().size() - 1;
  }

  /// Set before `main`, so a child knows every kind, whenever it was forked.
  template <typename Request>
  static inline const size_t kKind = addHandler<Request>();
};

/// The reply to a request that has nothing to say.
struct Done {
  FORALL_FIELDS()
};

} // namespace forall

#endif // FORALL_CORE_REQUESTS_H
