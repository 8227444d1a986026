// A finding as a tracker would list it.

#ifndef FORALL_TRIAGE_TITLE_H
#define FORALL_TRIAGE_TITLE_H

#include "triage/Finding.h"

namespace forall {

/// Says which step does what to which kind of program, such as
/// "canonicalize breaks dominance when a slice is strided". It names only the
/// traits that are `needed`, and for want of any, the `ops` of the reduced case
/// if they are few.
std::string makeTitle(const Finding &finding, std::vector<std::string> needed,
                      ArrayRef<std::string> ops = {});

/// Whether `lhs` is the more worth reporting: wrong results of a shipped pass
/// on ordinary input come first, and crashes of test ops last.
bool ranksHigher(const Finding &lhs, const Finding &rhs);

/// The blamed step, with the options that it has switched on, such as
/// "scf-for-loop-peeling{peel-front}".
std::string nameStep(const Finding &finding);

} // namespace forall

#endif // FORALL_TRIAGE_TITLE_H
