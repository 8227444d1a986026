// How a case is checked.

#ifndef FORALL_CHECK_CHECKOPTIONS_H
#define FORALL_CHECK_CHECKOPTIONS_H

#include "oracles/Refinement.h"
#include "oracles/executors/Executors.h"
#include "sources/CaseFiles.h"
#include "targets/Target.h"

namespace forall {

/// A time limit for generated and reduced cases, which take milliseconds. A
/// hang is reported only after the user's own limit.
constexpr double kQuickTimeout = 0.3;

/// What may differ from one check of a run to the next.
struct Settings {
  /// For the last program of a case. Those at checkpoints get one run.
  Effort effort = Effort::Full;
  /// See `CompilerSettings`.
  double timeout = INFINITY;
  bool poisonsFreedMemory = false;
  /// Whether the compiler's tool is run, even if its library would do.
  bool usesTool = false;
  /// Leaves out the lowering, where it crashes or its answer is not needed.
  bool skipsSim = false;
  /// Whether a program that is too large to run whole is refused, and not
  /// sampled.
  bool runsWhole = false;
  /// Whether the compiler also gets an original whose run is undefined.
  bool compilesUndefined = false;
  /// Whether it gets one that cannot be run here. In an edited program, that
  /// may mean an op that is ill-formed.
  bool compilesUnsupported = true;
  /// Whether a miscompile counts only on inputs on which the peer is right.
  bool excusesPeer = false;
  /// See `RefinementOptions`.
  bool triesExtremes = true;
  FORALL_FIELDS(effort, timeout, poisonsFreedMemory, usesTool, skipsSim,
                runsWhole, compilesUndefined, compilesUnsupported, excusesPeer,
                triesExtremes)

  /// These settings, with `value` as their `field`.
  template <typename T>
  Settings with(T Settings::*field, std::type_identity_t<T> value) const {
    Settings changed = *this;
    changed.*field = value;
    return changed;
  }
  /// These settings, with the least effort that shows `failure` again.
  Settings toRepeat(const Outcome &failure) const {
    return with(&Settings::effort,
                failure.as<Miscompiled>().inputs == Inputs::First
                    ? Effort::OneRun
                    : Effort::Full);
  }
};

/// What holds for all checks of a run.
struct CheckOptions {
  Executors executors;
  std::shared_ptr<Target> target = getLinkedTarget();
  /// The other side of a gate. Both get the program in a form that both take.
  std::shared_ptr<Target> peer;
  Limits limits;
  /// The bytes of one input file, and how deeply its brackets may nest.
  int64_t maxFileSize = kMaxFileSize;
  int64_t maxDepth = 500;
  /// See `SearchOptions::mayFillEmpty`.
  bool fillsEmpty = false;
  /// The processor seconds after which the compiler under test hangs.
  double timeout = 10;
  /// A schedule to use in place of each case's own.
  std::optional<Case> script;
  /// See `CompilerSettings`.
  bool mayLoadLibrary = false;
  /// If set, the folder of the `Weights` that printed programs name.
  std::string weights;

  CompilerSettings forCompiler(const Settings &settings) const {
    return {std::min(timeout, settings.timeout), settings.poisonsFreedMemory,
            settings.effort == Effort::Sampled,
            mayLoadLibrary && !settings.usesTool};
  }

  /// Parsing is no part of the compiler under test, so a short limit on that
  /// does not apply to it.
  double getParseTimeout() const { return std::max(timeout / 2, 5.0); }
  ReadLimits getReadLimits() const { return {maxFileSize, getParseTimeout()}; }
};

/// `options`, with limits under which a whole model runs with its weights.
inline CheckOptions makeRoomForWeights(CheckOptions options) {
  constexpr int64_t kMoreSteps = 64, kMoreElements = 16;
  Limits &limits = options.limits;
  limits.steps = std::min(limits.steps, INT64_MAX / kMoreSteps) * kMoreSteps;
  limits.wholeElements =
      std::min(limits.wholeElements, INT64_MAX / kMoreElements) * kMoreElements;
  return options;
}

} // namespace forall

#endif // FORALL_CHECK_CHECKOPTIONS_H
