#include "sources/CaseFiles.h"

#include "compiler/Registration.h"
#include "core/ChildProcess.h"
#include "sources/Parse.h"
#include "targets/Target.h"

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
  std::vector<Case> sections = file->split();
  for (Case &section : sections)
    section.assumesContents = true;
  return sections;
}
