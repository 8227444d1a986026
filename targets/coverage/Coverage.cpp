#include "targets/coverage/Coverage.h"

#include "core/ChildProcess.h"
#include "core/Installation.h"
#include "targets/external/Tool.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace forall;
using breakpoints::Block;

static std::vector<std::string> &getAgentVariables() {
  static std::vector<std::string> variables;
  return variables;
}

std::vector<std::string> forall::getCoverageEnvironment() {
  return getAgentVariables();
}

static Block::State judgeByStage() {
  Stage stage = ChildProcess::getOwnStage();
  // Our own lowering uses passes that a case may yet ask for.
  return stage == Stage::Transform ? Block::Reached
         : stage >= Stage::Lower   ? Block::Waiting
                                   : Block::Ignored;
}

void forall::watchLoadedLibrary() {
  breakpoints::arm(judgeByStage, /*announces=*/true);
}

static bool holdsCompiler(StringRef path) {
  StringRef name = llvm::sys::path::filename(path);
  return name.starts_with("libIREECompiler.so") ||
         name.starts_with("libMLIR.so");
}

/// The shared library with the compiler's code, or else the program itself.
static std::string findCode(const Target &target) {
  std::string found = target.capabilities.isOwnMlir
                          ? llvm::sys::fs::getMainExecutable("", nullptr)
                          : target.program;
  // The dynamic loader lists the libraries in place of running the program.
  std::string listing =
      Tool{.path = found, .environment = {"LD_TRACE_LOADED_OBJECTS=1"}}
          .runOnce({}, "")
          .output;
  for (StringRef line : llvm::split(listing, '\n'))
    if (StringRef path = line.split(" => ").second.rsplit(" (").first;
        holdsCompiler(path))
      found = path;
  llvm::SmallString<128> real;
  (void)llvm::sys::fs::real_path(found, real);
  return real.str().str();
}

Expected<Coverage> Coverage::start(const Target &target, StringRef pipeline) {
  Coverage coverage;
  coverage.path = findCode(target);
  auto explain = [&](const Twine &reason) {
    return makeError("--coverage cannot watch " + coverage.path + ": " +
                     reason);
  };
  std::vector<Block> blocks;
  if (Error error = CodeMap::read(coverage.path).moveInto(coverage.map))
    return explain(toString(std::move(error)));
  for (const PipelinePass &pass : splitPipeline(pipeline))
    llvm::append_range(coverage.passFiles, coverage.map.findPass(pass.name));
  for (unsigned file : coverage.passFiles)
    coverage.map.nameFunctions(file);
  if (Error error =
          coverage.map.findBlocks(coverage.passFiles).moveInto(blocks))
    return explain(toString(std::move(error)));
  int table = breakpoints::createTable(coverage.path.c_str(), blocks);
  if (table < 0 || (target.capabilities.isOwnMlir &&
                    !breakpoints::arm(judgeByStage, /*announces=*/false)))
    return explain(std::strerror(errno));
  if (target.capabilities.isOwnMlir)
    return coverage;
  std::string agent = getOwnTool("forall-coverage.so");
  if (!llvm::sys::fs::exists(agent) ||
      agent.find_first_of(" :") != std::string::npos)
    return explain(agent + " is missing, or its path has a space or a colon");
  getAgentVariables() = {"LD_PRELOAD=" + agent,
                         strfmt("{0}=/proc/{1}/fd/{2}",
                                breakpoints::kTableVariable, getpid(), table)};
  return coverage;
}

int64_t FileCoverage::countReached() const {
  int64_t count = 0;
  for (uint8_t bits : reached)
    count += llvm::popcount(bits);
  return count;
}

int64_t Coverage::countReached() {
  return std::ranges::count(breakpoints::getBlocks(), Block::Reached,
                            &Block::state);
}

/// Nothing for a function that a reader of the pass's source would not find
/// there, such as a destructor or an instance of a library's template.
static std::optional<std::string> getOwnName(StringRef mangled) {
  llvm::ItaniumPartialDemangler demangler;
  std::string symbol = mangled.str();
  if (demangler.partialDemangle(symbol.c_str()) || demangler.isCtorOrDtor())
    return std::nullopt;
  std::unique_ptr<char, decltype(&std::free)> text(
      demangler.getFunctionName(nullptr, nullptr), std::free);
  std::string name =
      replaced(text ? text.get() : "", "(anonymous namespace)::", "");
  StringRef scope = StringRef(name).split('<').first;
  bool isOfLibrary =
      scope.starts_with("llvm::") || scope.starts_with("std::") ||
      scope.starts_with("__") || scope.contains("::impl::") ||
      scope.contains("::detail::") ||
      (scope.starts_with("mlir::") && scope.size() < name.size());
  return name.empty() || isOfLibrary ? std::nullopt : std::optional(name);
}

std::map<std::string, FileCoverage> Coverage::describe() const {
  std::map<std::string, FileCoverage> files;
  for (const MachineFunction &function : map.functions) {
    if (!function.numBlocks)
      continue;
    FileCoverage &file = files[map.files[function.file].name];
    auto blocks = breakpoints::getBlocks().subspan(function.firstBlock,
                                                   function.numBlocks);
    file.reached.resize(llvm::divideCeil(file.numBlocks + blocks.size(), 8));
    for (const Block &block : blocks) {
      file.reached[file.numBlocks / 8] |= (block.state == Block::Reached)
                                          << file.numBlocks % 8;
      ++file.numBlocks;
    }
    if (!llvm::is_contained(passFiles, function.file))
      continue;
    std::vector<std::string> &names =
        file.unreached ? *file.unreached : file.unreached.emplace();
    if (std::optional<std::string> name = getOwnName(function.name);
        name && blocks.front().state == Block::Waiting &&
        !llvm::is_contained(names, *name))
      names.push_back(*name);
  }
  return files;
}
