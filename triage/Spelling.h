// A finding's IR as the compiler under test writes it.

#ifndef FORALL_TRIAGE_SPELLING_H
#define FORALL_TRIAGE_SPELLING_H

#include "check/Sandbox.h"

namespace forall {

/// `input` in the target's own syntax, with its ARGS line. Nothing for the
/// linked MLIR, whose syntax it has already.
std::optional<Case> respellCase(Sandbox &sandbox, const Case &input);

/// The payload after the first `count` steps of `input`, in the target's own
/// syntax and in local scope. Empty if the target does not print it.
std::string respellPayload(Sandbox &sandbox, const Case &input, unsigned count);

/// `input` in the spelling of the linked MLIR, in which it can be reduced.
std::optional<Case> translateCase(Sandbox &sandbox, const Case &input);

} // namespace forall

#endif // FORALL_TRIAGE_SPELLING_H
