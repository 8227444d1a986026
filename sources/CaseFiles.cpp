#include "sources/CaseFiles.h"

#include "compiler/Registration.h"
#include "core/ChildProcess.h"
#include "sources/Parse.h"
#include "targets/Target.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace forall;

/// Runs in a child. Gives '+' and the text, or '-' and what is wrong.
static std::string printBytecode(const Case &file) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  Outcome problem;
  mlir::OwningOpRef<mlir::ModuleOp> module =
      parseAnyDialect(*context, file, problem);
  if (!module)
    return "-" + problem.message.text;
  std::string text = "+";
  llvm::raw_string_ostream os(text);
  module->print(os);
  return text;
}

Expected<Case> forall::loadText(StringRef path, const ReadLimits &limits) {
  Expected<Case> file = Case::load(path, limits.maxFileSize);
  if (!file || !isBytecode(file->text))
    return file;
  // Damaged bytecode can crash its reader.
  ChildProcess child([&](StringRef) { return printBytecode(*file); });
  child.send("");
  ChildProcess::Reply reply =
      child.receive([&](Stage) { return limits.seconds; });
  StringRef answer = reply.text;
  if (reply.status == ChildProcess::Reply::TimedOut)
    answer = "its reader does not finish; see --timeout";
  if (!answer.consume_front("+"))
    return makeError(file->name + " is not bytecode that MLIR " +
                     getLinkedVersion() + " can read: " +
                     (reply.status == ChildProcess::Reply::Died
                          ? "its reader dies of "
                          : "") +
                     answer.ltrim('-'));
  file->text = answer;
  return file;
}

Expected<std::vector<Case>> forall::loadCases(StringRef path,
                                              const ReadLimits &limits) {
  Expected<Case> file = loadText(path, limits);
  if (!file)
    return file.takeError();
  return file->split();
}

/// Whether the flag `name` of an *-opt tool is about the tool, and no pass.
static bool isDriverFlag(StringRef name) {
  return name == "o" ||
         llvm::any_of(ArrayRef<StringRef>{"mlir-", "split-input", "verify-",
                                          "allow-unregistered", "debug",
                                          "emit-bytecode", "output-split",
                                          "no-implicit-module"},
                      [&](StringRef start) { return name.starts_with(start); });
}

/// The passes of the *-opt tools that `command` starts with.
static std::string getPassesOf(StringRef command) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  SmallVector<std::string> passes;
  for (size_t i = 0; i < words.size(); ++i) {
    StringRef word = words[i];
    if (i == 0 || StringRef(words[i - 1]) == "|") {
      if (!word.contains("-opt"))
        break;
      continue;
    }
    auto [name, value] = word.ltrim('-').split('=');
    if (!word.starts_with("-") || name.empty() || isDriverFlag(name))
      continue;
    if (name != "pass-pipeline") {
      passes.push_back(value.empty() ? name.str()
                                     : (name + "{" + value + "}").str());
      continue;
    }
    passes.push_back(unanchorPipeline(
        value.empty() && ++i < words.size() ? words[i] : value));
  }
  return joined(passes, ",");
}

std::string forall::findRunPipeline(const Case &file) {
  if (StringRef(file.text).contains("__transform_main"))
    return "";
  std::string command;
  for (StringRef line : llvm::split(file.text, '\n')) {
    line = line.trim();
    if (!line.starts_with("//") ||
        !(line = line.ltrim("/ \t")).consume_front("RUN:"))
      continue;
    bool goesOn = line.consume_back("\\");
    command += line;
    if (goesOn)
      continue;
    std::string passes = getPassesOf(std::exchange(command, ""));
    if (StringRef(passes).contains("interpreter"))
      return "";
    if (!passes.empty())
      return passes;
  }
  return "";
}
