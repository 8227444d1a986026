// Keeps the words of users and compilers from acting on whatever shows them.

#ifndef FORALL_CORE_SYSTEM_LOGTEXT_H
#define FORALL_CORE_SYSTEM_LOGTEXT_H

#include <string>

namespace forall {

/// `text` with an escape such as `\u001b` in place of each character that a
/// terminal or a CI log would obey: control characters other than tab and
/// newline, the first colon of a line that starts with `::`, and the second
/// `#` of `##[` or `##vso[`. JSON reads these escapes, so a line of JSON keeps
/// its value.
std::string toLogText(std::string_view text);

} // namespace forall

#endif // FORALL_CORE_SYSTEM_LOGTEXT_H
