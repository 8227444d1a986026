#include "campaign/Withdraw.h"

#include "report/JUnit.h"

#include "llvm/Support/FileSystem.h"

using namespace forall;
namespace fs = llvm::sys::fs;

Error forall::withdrawVerdict(const std::string &out) {
  if (out.empty() || !fs::exists(out + "/summary.json"))
    return Error::success();
  if (Error error = claimFolder(out))
    return error;
  Tally tally;
  tally.addTrouble("the latest run in this folder has not finished");
  for (const char *name : {"/report.html", "/comment.md", "/annotations.txt"})
    (void)fs::remove(out + name);
  for (const auto &[name, text] :
       {std::pair("/junit.xml", JUnitSuite().print("run", 0, tally)),
        {"/summary.md", "## Fusion gate: not finished\n"}})
    if (fs::exists(out + name))
      if (Error error = writeFile(out + name, text))
        return error;

  // One that is damaged says nothing, and is for the command to refuse.
  std::optional<llvm::json::Value> stored =
      llvm::expectedToOptional(readJsonFile(out + "/summary.json"));
  std::optional<Summary> summary =
      stored ? llvm::expectedToOptional(Summary::read(*stored, out))
             : std::nullopt;
  if (!summary || summary->tally.code != ExitOk)
    return Error::success();
  if (std::error_code code =
          fs::copy_file(out + "/summary.json", out + kWithdrawnSummary))
    return makeError("cannot write to " + out + ": " + code.message());
  llvm::json::Object &object = *stored->getAsObject();
  tally.addTo(object);
  object["withdrawn"] = true;
  if (llvm::json::Object *gate = object.getObject("gate")) {
    (*gate)["exit_code"] = int(tally.code);
    (*gate)["headline"] = "no verdict: " + tally.notJudged.front();
  }
  return writeJsonFile(out + "/summary.json", *stored);
}
