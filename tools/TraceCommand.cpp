// The command that judges a compilation pass by pass.

#include "tools/Commands.h"

#include "campaign/Trace.h"
#include "campaign/Withdraw.h"
#include "sources/InputFlags.h"
#include "sources/dumps/Recorder.h"

using namespace forall;

Action forall::addTrace(CLI::App &command) {
  // Each pass may need a proof.
  constexpr int64_t kProofSteps = 200'000;
  constexpr double kCompileSeconds = 600;
  struct Flags : CheckFlags {
    TraceOptions trace;
    std::vector<std::string> inputs, expected;
    std::string time = "45s";
    KnownFlags known;
  };
  auto flags = std::make_shared<Flags>();
  TraceOptions &trace = flags->trace;
  trace.compileTimeout = kCompileSeconds;
  flags->options.maxFileSize = kMaxDumpSize;
  flags->options.limits.proofSteps = kProofSteps;
  command
      .add_option("FILE", trace.file,
                  "A program or .onnx file to compile, or a dump: a file, a "
                  "folder or -")
      ->required();
  command.add_option("COMPILER_FLAGS", trace.compilerFlags,
                     "After --, the flags for the compiler");
  command.add_option("--target", trace.target,
                     "The compiler: iree-compile, or an *-opt tool");
  command.add_option("--pass-pipeline", trace.pipeline,
                     "Have the *-opt tool apply these passes");
  command.add_option("--function", trace.function,
                     "Judge only this function or dispatch");
  command
      .add_option("--input", flags->inputs,
                  "The model's next input, as for iree-run-module: "
                  "2x2xf32=1,2,3,4 or @file.npy")
      ->allow_extra_args(false);
  command
      .add_option("--expected_output", flags->expected,
                  "The model's next result on those, spelled likewise")
      ->allow_extra_args(false);
  command
      .add_option("--parameters", trace.parameters,
                  "SCOPE=FILE: weights in an .irpa or safetensors file")
      ->allow_extra_args(false);
  command
      .add_option("--time", flags->time,
                  "After this long, such as 90s or 5m, compare only the first "
                  "and the last IR of each function")
      ->capture_default_str();
  flags->known.add(command);
  command.add_option("--out", trace.out,
                     "The folder for findings and reports; a failure goes to "
                     "forall-trace-out by default");
  addTimeout(
      command, trace.compileTimeout,
      "Seconds after which the compilation or its module counts as hung");
  addJobs(command, trace.jobs);
  flags->addBasic(command);
  flags->addExecution(command);
  return [flags]() -> Expected<ExitCode> {
    TraceOptions &options = flags->trace;
    if (Error error = withdrawVerdict(options.out))
      return error;
    double seconds = 0;
    int64_t &maxBytes = options.check.maxFileSize;
    Error error = flags->get().moveInto(options.check);
    if (error || (error = parseDuration(flags->time, seconds)) ||
        (error = flags->known.get(maxBytes).moveInto(options.known)) ||
        (error = parseInputFlags("--input", flags->inputs, maxBytes)
                     .moveInto(options.inputs)) ||
        (error = parseInputFlags("--expected_output", flags->expected, maxBytes)
                     .moveInto(options.expected)))
      return error;
    constexpr double kMostSeconds = 1e9;
    options.deadline =
        Clock::now() +
        std::chrono::duration_cast<Clock::duration>(
            std::chrono::duration<double>(std::min(seconds, kMostSeconds)));
    options.json = flags->json;
    return runTrace(options);
  };
}
