#include "report/Progress.h"

#include "core/Console.h"

#include "llvm/Support/Process.h"

#include <sys/ioctl.h>
#include <unistd.h>

using namespace forall;

Progress::Progress()
    : isLive(llvm::sys::Process::StandardErrIsDisplayed() &&
             llvm::sys::Process::GetEnv("TERM") != "dumb") {}

void Progress::update(function_ref<std::string()> describe) {
  if (secondsSince(lastShown) < (isLive ? 0.2 : 10))
    return;
  lastShown = Clock::now();
  if (!isLive)
    return say(describe());
  // A line that wraps could not be erased.
  winsize size = {};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  clear();
  llvm::errs() << describe().substr(0, size.ws_col ? size.ws_col - 1 : 79);
  isShowing = true;
}

void Progress::say(const Twine &text) {
  clear();
  consoleErr() << text << "\n";
}

void Progress::clear() {
  if (std::exchange(isShowing, false))
    llvm::errs() << "\r\x1b[K";
}
