// What several tests share.

#ifndef FORALL_TESTS_HELPERS_H
#define FORALL_TESTS_HELPERS_H

#include "check/CaseRunner.h"
#include "generators/Families.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace forall::test {

/// One context for all tests.
mlir::MLIRContext &getContext();

/// Checks a RapidCheck property on `count` inputs from a fixed seed. The
/// environment variable FORALL_TEST_CASES overrides the count.
void checkProperty(int count, const std::function<void()> &property);

/// The choices of a seeded case of `family`. RapidCheck shrinks the choices.
rc::Gen<std::vector<uint32_t>> choicesFor(const Family &family);

/// The message of the error in `value`, or "no error".
template <typename T>
std::string errorOf(Expected<T> value) {
  return value ? "no error" : toString(value.takeError());
}

} // namespace forall::test

#endif // FORALL_TESTS_HELPERS_H
