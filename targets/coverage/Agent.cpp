// The library that an external tool gets by LD_PRELOAD under `--coverage`.

#include "targets/coverage/Breakpoints.h"

#include <csignal>
#include <cstdlib>
#include <dlfcn.h>

using namespace forall;

static bool isArmed = false;

/// LLVM's crash handler would take the traps.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int sigaction(int signal, const struct sigaction *action,
                         struct sigaction *old) noexcept {
  static auto *next =
      reinterpret_cast<decltype(&sigaction)>(dlsym(RTLD_NEXT, "sigaction"));
  return next(signal, isArmed && signal == SIGTRAP ? nullptr : action, old);
}

__attribute__((constructor)) static void startAgent() {
  const char *path = std::getenv(breakpoints::kTableVariable);
  isArmed = path && breakpoints::openTable(path) &&
            breakpoints::arm([] { return breakpoints::Block::Reached; },
                             /*announces=*/true);
}
