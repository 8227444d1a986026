#include "report/Markup.h"

#include "core/Files.h"

using namespace forall;

std::string forall::escapeXml(StringRef text) {
  constexpr StringRef kReplacement = "\xEF\xBF\xBD";
  // Valid UTF-8 has no surrogates, which leaves these two and the controls.
  std::string valid = jsonText(text).getAsString()->str(), escaped;
  for (StringRef forbidden : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"})
    valid = replaced(valid, forbidden, kReplacement);
  llvm::raw_string_ostream os(escaped);
  for (const char &c : valid)
    // In an attribute, a reader would turn these into spaces.
    if (c == '\n' || c == '\r' || c == '\t')
      os << "&#" << int(c) << ";";
    else if (static_cast<unsigned char>(c) < ' ')
      os << kReplacement;
    else
      llvm::printHTMLEscaped({&c, 1}, os);
  return escaped;
}

std::string forall::quoteInMarkdown(StringRef text) {
  std::string quoted = "<code>";
  for (char c : escapeXml(text))
    quoted += StringRef("\\`*_[]|~@$").contains(c) ? strfmt("&#{0};", int(c))
                                                   : std::string(1, c);
  return quoted + "</code>";
}

std::string forall::fenced(StringRef language, StringRef text) {
  std::string fence = "```";
  while (text.contains(fence))
    fence += '`';
  return strfmt("{0}{1}\n{2}\n{0}\n\n", fence, language, text.rtrim());
}
