// The one check, driven by libFuzzer.

#ifndef FORALL_FUZZERS_HARNESS_H
#define FORALL_FUZZERS_HARNESS_H

#include "core/Support.h"

namespace forall {

/// Checks the case that `input` stands for, and rejects it unless it is from
/// one of `families`. A failure that is no known issue is saved, and aborts.
int fuzzFamilies(ArrayRef<StringRef> families, ArrayRef<uint8_t> input);

/// An input whose case is a mutant of that of `input`. Empty if none was made.
std::string mutateInput(ArrayRef<uint8_t> input, unsigned seed);

} // namespace forall

#endif // FORALL_FUZZERS_HARNESS_H
