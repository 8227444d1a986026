// A campaign's progress, on standard error.

#ifndef FORALL_REPORT_PROGRESS_H
#define FORALL_REPORT_PROGRESS_H

#include "core/Support.h"

namespace forall {

/// Keeps one live line on a terminal. In a log, writes a line now and then.
class Progress {
public:
  Progress();

  /// Shows what `describe` gives, if it is time to.
  void update(function_ref<std::string()> describe);
  /// Writes a line that stays.
  void say(const Twine &text);
  /// Removes the live line.
  void clear();

private:
  bool isLive, isShowing = false;
  Clock::time_point lastShown = Clock::now();
};

} // namespace forall

#endif // FORALL_REPORT_PROGRESS_H
