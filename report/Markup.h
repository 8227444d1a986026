// Text inside XML, HTML and Markdown.

#ifndef FORALL_REPORT_MARKUP_H
#define FORALL_REPORT_MARKUP_H

#include "core/Support.h"

namespace forall {

/// `text` for an element or attribute of XML or HTML. A character that XML
/// forbids becomes U+FFFD.
std::string escapeXml(StringRef text);

/// `text` on one line of Markdown, where nothing in it is markup or a mention.
std::string quoteInMarkdown(StringRef text);

/// A Markdown code block whose fence nothing in `text` can close.
std::string fenced(StringRef language, StringRef text);

} // namespace forall

#endif // FORALL_REPORT_MARKUP_H
