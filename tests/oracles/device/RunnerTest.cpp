// Runs forall-gpu-worker against the stand-in driver.

#include "oracles/device/Runner.h"
#include "oracles/device/Codec.h"

#include <gmock/gmock.h>

using namespace forall::device;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// A job that launches `kernel`, and expects 0, 1, 2, 3.
static Job makeJob(const std::string &kernel) {
  std::string name = kSymbolPrefix + kernel;
  return {
      .code = {name.begin(), name.end()},
      .buffers = {{16}},
      .launches = {{.kernel = name, .params = {{0}}}},
      .outputs = {{.name = "result 0",
                   .sizes = {2, 2},
                   .strides = {2, 1},
                   .expected = {0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0},
                   .defined = {1, 1, 1, 1}}}};
}

static Runner makeRunner(double timeout = 60) {
  setenv("FORALL_CUDA_DRIVER", FORALL_STAND_IN, /*replace=*/1);
  return {{FORALL_WORKER, "--serve"}, timeout};
}

/// Runs `job` between two correct jobs, which must pass.
static Result runBetweenOthers(const Job &job, double timeout = 60) {
  Job good = makeJob("counts");
  std::vector<Result> results = makeRunner(timeout).run({&good, &job, &good});
  EXPECT_EQ(results.at(0).verdict, "pass");
  EXPECT_EQ(results.at(2).verdict, "pass");
  return results.at(1);
}

TEST(Runner, PinsEachMishapOnItsJob) {
  struct Row {
    const char *kernel, *verdict, *message;
  };
  for (auto [kernel, verdict, message] : std::vector<Row>{
           {"counts", "pass", ""},
           {"refused", "error", "INVALID_PTX: line 1: syntax error"},
           {"invalid", "error", "the launch fails: CUDA_ERROR_INVALID_VALUE"},
           {"dies", "error", "the worker ended with signal SIGSEGV"},
           {"faults", "undefined", "faults: CUDA_ERROR_ILLEGAL_ADDRESS"},
           {"overruns", "undefined", "at byte 16 of a buffer of 16 bytes"},
           {"forgets", "undefined", "at [1, 1] holds uninitialized memory"},
           {"flickers", "race", "at [0, 0] is 1 in one launch and not"}}) {
    Result result = runBetweenOthers(makeJob(kernel));
    EXPECT_EQ(result.verdict, verdict) << kernel;
    EXPECT_THAT(result.message, HasSubstr(message));
  }
}

TEST(Runner, EndsAHang) {
  EXPECT_EQ(runBetweenOthers(makeJob("hangs"), /*timeout=*/0.5).verdict,
            "hang");
}

TEST(Runner, ComparesOnlyDefinedCells) {
  Job job = makeJob("counts");
  job.outputs[0].expected[8] = 7;
  EXPECT_EQ(runBetweenOthers(job).message,
            "result 0 at [1, 0] is 2, expected 7");
  job.outputs[0].defined[2] = 0;
  EXPECT_EQ(runBetweenOthers(job).verdict, "pass");
}

TEST(Runner, AllowsFloatsTheirToleranceAndNoMore) {
  // As floats, the integers are multiples of the least denormal.
  constexpr float kUnit = std::numeric_limits<float>::denorm_min();
  Job job = makeJob("counts");
  job.outputs[0].exponentWidth = 8;
  job.outputs[0].expected[0] = 2;
  job.outputs[0].tolerance.assign(4, 2 * kUnit);
  EXPECT_EQ(runBetweenOthers(job).verdict, "pass");
  job.outputs[0].tolerance.assign(4, kUnit);
  EXPECT_EQ(runBetweenOthers(job).verdict, "mismatch");
}

TEST(Runner, SkipsWhatExceedsTheDevice) {
  Job job = makeJob("counts");
  job.launches[0].block = {32, 32, 1};
  job.launches[0].dynamicShared = 49152;
  EXPECT_EQ(runBetweenOthers(job).verdict, "pass");
  job.launches[0].staticShared = 1;
  EXPECT_EQ(runBetweenOthers(job).skipped, "shared-memory");
  job.launches[0].block[2] = 2;
  EXPECT_EQ(runBetweenOthers(job).skipped, "threads");
}

TEST(Runner, NamesAMissingWorker) {
  EXPECT_THAT([] { Runner({"/nonexistent/worker"}, 1).getDeviceName(); },
              ThrowsMessage<std::runtime_error>(HasSubstr("/nonexistent")));
}

TEST(Job, BlamesFusionOnlyIfTheUnfusedProgramPasses) {
  Result wrong{"mismatch", "wrong"};
  EXPECT_EQ(attribute(wrong, {}).verdict, "mismatch");
  EXPECT_EQ(attribute(wrong, wrong).skipped, "back-end");
  EXPECT_EQ(attribute(wrong, Result::skip("threads", "")).skipped,
            "no-baseline");
}

TEST(Bundle, RefusesAnOutputOutsideItsBuffer) {
  BundledCase item{"a.mlir", "pass", makeJob("counts")};
  EXPECT_THAT(unpackPart(packPart({item})).at(0).fused.outputs.at(0).strides,
              ElementsAre(2, 1));
  item.fused.outputs[0].offset = 1;
  EXPECT_THAT([&] { unpackPart(packPart({item})); },
              ThrowsMessage<std::runtime_error>(HasSubstr("outside")));
}
