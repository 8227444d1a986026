#include "tools/Commands.h"
#include "core/Files.h"
using namespace forall;
Action forall::addGen(CLI::App &command) {
  struct Flags : SourceFlags {
    uint64_t cases = 100;
    std::string out;
  };
  auto flags = std::make_shared<Flags>();
  flags->add(command);
  command.add_option("--cases", flags->cases, "How many")
      ->transform(wholeNumber(1))
      ->capture_default_str();
  command.add_option("--out", flags->out, "The folder to write to")->required();
  return [flags]() -> Expected<ExitCode> {
    std::vector<const Family *> families;
    if (Error error = flags->getFamilies().moveInto(families))
      return error;
    for (uint64_t index = 0; index < flags->cases; ++index) {
      Generated made = generate(families, flags->seed.value_or(0), index, flags->fault);
      if (Error error = writeFile(strfmt("{0}/{1}-{2}.mlir", flags->out,
                                         llvm::format("%06llu", index), made.family->name),
                                  made.text))
        return error;
    }
    llvm::outs() << "wrote " << flags->cases << " cases to " << flags->out << "\n";
    return ExitOk;
  };
}
Action forall::addFuzz(CLI::App &) { return {}; }
Action forall::addReduce(CLI::App &) { return {}; }
Action forall::addReport(CLI::App &) { return {}; }
Action forall::addAccept(CLI::App &) { return {}; }
Action forall::addList(CLI::App &) { return {}; }
Action forall::addDoctor(CLI::App &) { return {}; }
