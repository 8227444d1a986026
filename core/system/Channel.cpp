#include "core/system/Channel.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <poll.h>
#include <sys/socket.h>
#include <system_error>
#include <unistd.h>
#include <vector>

using namespace forall;

Descriptor::~Descriptor() {
  if (number >= 0)
    close(number);
}

bool Descriptor::waitForInput(double seconds) const {
  return waitForAnyInput({&number, 1}, seconds).has_value();
}

int forall::checkSystemCall(int result, const char *call) {
  if (result < 0)
    throw std::system_error(errno, std::generic_category(), call);
  return result;
}

std::optional<size_t> forall::waitForAnyInput(std::span<const int> descriptors,
                                              double seconds) {
  std::vector<pollfd> watched;
  for (int descriptor : descriptors) {
    if (descriptor < 0)
      return watched.size();
    watched.push_back({descriptor, POLLIN, 0});
  }
  int milliseconds = int(std::min<double>(seconds * 1000, INT32_MAX));
  if (TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), milliseconds)) <=
      0)
    return std::nullopt;
  return std::ranges::find_if(watched, &pollfd::revents) - watched.begin();
}

template <typename End>
static std::pair<End, End> makeSocketPair(int type) {
  int ends[2];
  checkSystemCall(socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends),
                  "socketpair");
  return {End(ends[0]), End(ends[1])};
}

std::pair<Channel, Channel> Channel::makePair() {
  return makeSocketPair<Channel>(SOCK_STREAM);
}

bool Channel::send(std::string_view message) const {
  uint64_t size = message.size();
  std::string bytes(reinterpret_cast<const char *>(&size), sizeof(size));
  bytes += message;
  for (ssize_t at = 0, sent = 0; size_t(at) < bytes.size(); at += sent)
    if ((sent = TEMP_FAILURE_RETRY(
             ::send(get(), &bytes[at], bytes.size() - at, MSG_NOSIGNAL))) <= 0)
      return false;
  return true;
}

std::optional<std::string> Channel::receive() const {
  auto fill = [&](char *data, size_t size) {
    for (ssize_t got = 0; size; data += got, size -= got)
      if ((got = TEMP_FAILURE_RETRY(recv(get(), data, size, 0))) <= 0)
        return false;
    return true;
  };
  // A process with a damaged heap may announce any length.
  uint64_t size = 0;
  if (!fill(reinterpret_cast<char *>(&size), sizeof(size)) || size > UINT32_MAX)
    return std::nullopt;
  std::string message(size, 0);
  if (!fill(message.data(), size))
    return std::nullopt;
  return message;
}

namespace {
/// A packet of one byte that carries a file descriptor.
struct DescriptorPacket {
  char byte = 0;
  iovec data = {&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  msghdr header = {.msg_iov = &data,
                   .msg_iovlen = 1,
                   .msg_control = control,
                   .msg_controllen = sizeof(control)};
};
} // namespace

ConnectionQueue::ConnectionQueue() {
  auto ends = makeSocketPair<Descriptor>(SOCK_SEQPACKET);
  connectingEnd = std::move(ends.first);
  acceptingEnd = std::move(ends.second);
}

Channel ConnectionQueue::connect() const {
  auto [ours, theirs] = Channel::makePair();
  DescriptorPacket packet;
  cmsghdr *attachment = CMSG_FIRSTHDR(&packet.header);
  attachment->cmsg_level = SOL_SOCKET;
  attachment->cmsg_type = SCM_RIGHTS;
  attachment->cmsg_len = CMSG_LEN(sizeof(int));
  int number = theirs.get();
  std::memcpy(CMSG_DATA(attachment), &number, sizeof(number));
  if (TEMP_FAILURE_RETRY(
          sendmsg(connectingEnd.get(), &packet.header, MSG_NOSIGNAL)) <= 0)
    return Channel();
  return std::move(ours);
}

Channel ConnectionQueue::accept(bool waits) const {
  DescriptorPacket packet;
  int number = -1;
  if (TEMP_FAILURE_RETRY(
          recvmsg(acceptingEnd.get(), &packet.header,
                  MSG_CMSG_CLOEXEC | (waits ? 0 : MSG_DONTWAIT))) > 0)
    if (cmsghdr *attachment = CMSG_FIRSTHDR(&packet.header))
      std::memcpy(&number, CMSG_DATA(attachment), sizeof(number));
  return Channel(number);
}
