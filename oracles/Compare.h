// Decides whether one run refines another.

#ifndef FORALL_ORACLES_COMPARE_H
#define FORALL_ORACLES_COMPARE_H

#include "oracles/Interpreter.h"

namespace forall {

/// Whether two defined values are the same: by their bits, or for floats that
/// rounding has touched, within the sum of their error bounds.
bool agree(const ElementType &type, Scalar expected, Scalar actual);

/// The failure of `actual`, if it stopped early or any cell that `expected`
/// defines is undefined or different in it. A race is reported before an
/// undefined value, and that before a wrong one.
std::optional<Outcome> compare(const Execution &expected,
                               const Execution &actual);

} // namespace forall

#endif // FORALL_ORACLES_COMPARE_H
