// One end of a connection between two processes.

#ifndef FORALL_CORE_SYSTEM_CHANNEL_H
#define FORALL_CORE_SYSTEM_CHANNEL_H

#include <optional>
#include <span>
#include <string>
#include <utility>

namespace forall {

/// Owns a file descriptor.
class Descriptor {
public:
  explicit Descriptor(int number = -1) : number(number) {}
  Descriptor(Descriptor &&other) noexcept
      : number(std::exchange(other.number, -1)) {}
  Descriptor &operator=(Descriptor other) noexcept {
    std::swap(number, other.number);
    return *this;
  }
  ~Descriptor();

  int get() const { return number; }
  explicit operator bool() const { return number >= 0; }

  /// Waits until a read would not block. False if `seconds` pass first.
  bool waitForInput(double seconds) const;

private:
  int number;
};

/// Gives `result`, or throws `std::system_error` for `call` if it is negative.
int checkSystemCall(int result, const char *call);

/// Carries whole messages in both directions.
class Channel : public Descriptor {
public:
  using Descriptor::Descriptor;

  /// Two connected ends. Throws if the system refuses.
  static std::pair<Channel, Channel> makePair();

  /// False if the other end is closed.
  bool send(std::string_view message) const;
  /// Waits for a message. Gives nothing if the other end is closed.
  std::optional<std::string> receive() const;
};

/// The index of one of `descriptors` that has input or is closed, or nothing
/// after `seconds`.
std::optional<size_t> waitForAnyInput(std::span<const int> descriptors,
                                      double seconds);

/// A queue of connections that forked processes share. Each connection goes to
/// one of the processes that accept. It has no name in the file system, so no
/// other program can reach it.
class ConnectionQueue {
public:
  ConnectionQueue();

  /// Gives a closed channel if no process accepts any more.
  Channel connect() const;
  /// The next connection, or a closed channel if there is none right now and
  /// `waits` is false.
  Channel accept(bool waits) const;
  /// For a process that only connects. Once no process can accept, those that
  /// wait for an answer see their channels closed.
  void stopAccepting() { acceptingEnd = Descriptor(); }

private:
  Descriptor connectingEnd, acceptingEnd;
};

} // namespace forall

#endif // FORALL_CORE_SYSTEM_CHANNEL_H
