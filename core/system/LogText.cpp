#include "core/system/LogText.h"

#include <cstdio>

std::string forall::toLogText(std::string_view text) {
  std::string safe;
  // GitHub skips white space, that of Unicode too, before it looks for `::`.
  bool mayStartLine = true;
  for (size_t i = 0; i < text.size(); ++i) {
    unsigned char c = text[i];
    std::string_view rest = text.substr(i);
    // In UTF-8, these two bytes are one of the controls U+0080 to U+009F.
    bool isWideControl =
        c == 0xc2 && rest.size() > 1 && (rest[1] & 0xe0) == 0x80;
    if (isWideControl)
      c = text[++i];
    bool isControl =
        isWideControl || c == 0x7f || (c < ' ' && c != '\n' && c != '\t');
    bool isCommand = (mayStartLine && rest.starts_with("::")) ||
                     (safe.ends_with('#') &&
                      (rest.starts_with("#[") || rest.starts_with("#vso[")));
    if (isControl || isCommand) {
      char escape[8];
      std::snprintf(escape, sizeof(escape), "\\u%04x", c);
      safe += escape;
    } else {
      safe += char(c);
    }
    mayStartLine = c == '\n' || (mayStartLine && (c <= ' ' || c >= 0x80));
  }
  return safe;
}
