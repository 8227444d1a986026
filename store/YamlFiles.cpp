#include "store/YamlFiles.h"

using namespace forall;

/// What pasting and typing leave in `text` that YAML's own errors do not name.
static std::string findPastedText(StringRef text) {
  int number = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    ++number;
    StringRef code = line.split('#').first;
    if (code.trim().empty())
      continue;
    if (code.ltrim(' ').starts_with("\t"))
      return strfmt("; line {0} is indented with a tab, but YAML needs spaces",
                    number);
    if (code.contains("\xC2\xA0"))
      return strfmt("; line {0} has a no-break space", number);
    if (code.starts_with("```"))
      return strfmt("; line {0} is a Markdown fence", number);
  }
  return "";
}

Error forall::readYaml(StringRef text, StringRef path, StringRef what,
                       function_ref<int(llvm::yaml::Input &)> read) {
  std::string problem;
  auto onError = [](const llvm::SMDiagnostic &error, void *first) {
    auto &message = *static_cast<std::string *>(first);
    if (message.empty())
      message = strfmt(":{0}:{1}: {2}", error.getLineNo(),
                       error.getColumnNo() + 1, error.getMessage());
  };
  llvm::yaml::Input input(text, nullptr, onError, &problem);
  if (int format = read(input); input.error() || format < 1)
    return makeError(path +
                     (problem.empty()
                          ? ": " + what.str() + " starts with 'format: 1'"
                          : problem) +
                     findPastedText(text));
  if (input.nextDocument() && input.setCurrentDocument())
    return makeError(path + ": there is more than one YAML document");
  return Error::success();
}

bool forall::mapFormat(llvm::yaml::IO &io, int &format, int newest) {
  io.mapRequired("format", format);
  if (format > newest)
    io.setError(strfmt(
        "the list has format {0}, but this release reads formats up to {1}",
        format, newest));
  return format <= newest;
}
