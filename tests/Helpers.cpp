#include "tests/Helpers.h"

#include "compiler/Registration.h"

#include "llvm/ADT/StringExtras.h"

#include <rapidcheck/detail/TestListenerAdapter.h>

using namespace forall;

mlir::MLIRContext &test::getContext() {
  static std::unique_ptr<mlir::MLIRContext> context = createContext();
  return *context;
}

void test::checkProperty(int count, const std::function<void()> &property) {
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = count;
  if (const char *text = std::getenv("FORALL_TEST_CASES"))
    ASSERT_TRUE(llvm::to_integer(text, parameters.maxSuccess));
  rc::detail::TestListenerAdapter listener;
  rc::detail::TestResult result = rc::detail::checkProperty(
      rc::detail::toProperty(property), {}, parameters, listener, {});
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
  llvm::outs() << report.str() << "\n";
}

rc::Gen<std::vector<uint32_t>> test::choicesFor(const Family &family) {
  auto seeds =
      rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<uint64_t>()));
  auto records = rc::gen::map(seeds, [&](uint64_t seed) {
    return generate(family, Choices::fromSeed(seed, 0)).choices;
  });
  return rc::gen::shrink(records, [](const std::vector<uint32_t> &record) {
    return rc::shrink::eachElement(record, rc::shrink::integral<uint32_t>);
  });
}
