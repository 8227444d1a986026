#include "generators/Script.h"

using namespace forall;
using namespace forall::gen;

static constexpr llvm::StringLiteral kHandle = "!transform.any_op";

std::string gen::makeMapping(StringRef level, unsigned rank, bool isLinear,
                             unsigned first, bool ascends) {
  SmallVector<std::string> items;
  for (unsigned i = 0; i < rank; ++i) {
    unsigned id = first + (ascends ? i : rank - 1 - i);
    items.push_back(strfmt("#gpu.{0}<{1}>", level,
                           isLinear || first + rank > 3
                               ? strfmt("linear_dim_{0}", id)
                               : std::string(1, "xyz"[id])));
  }
  return "[" + joined(items) + "]";
}

void Script::line(const Twine &text) { body += ("    " + text + "\n").str(); }

Handles Script::apply(const Twine &text, unsigned numOperands,
                      unsigned numResults) {
  Handles results;
  for (unsigned i = 0; i < numResults; ++i)
    results.push_back("%h" + std::to_string(numHandles++));
  auto handles = [](unsigned count) {
    return "(" + joined(SmallVector<StringRef>(count, kHandle)) + ")";
  };
  line(joined(results) + (numResults ? " = " : "") + "transform." + text +
       " : " + handles(numOperands) + " -> " + handles(numResults));
  return results;
}

void Script::applyInPlace(const Twine &text) {
  line("transform." + text + " : " + kHandle);
}

std::string Script::matchTag(StringRef tag) {
  return apply("structured.match attributes {" + tag + "} in %root", 1, 1)[0];
}

std::string Script::matchOp(StringRef op, StringRef within) {
  return apply("structured.match ops{[\"" + op + "\"]} in " + within, 1, 1)[0];
}

std::string Script::merge(ArrayRef<std::string> handles) {
  if (handles.size() == 1)
    return handles.front();
  std::string merged = "%h" + std::to_string(numHandles++);
  line(merged + " = transform.merge_handles " + joined(handles) + " : " +
       kHandle);
  return merged;
}

void Script::applyPatterns(ArrayRef<StringRef> patterns) {
  line("transform.apply_patterns to " + function() + " {");
  for (StringRef name : patterns)
    line("  transform.apply_patterns." + name);
  line("} : " + kHandle);
}

void Script::applyPass(StringRef pass, StringRef options) {
  apply("apply_registered_pass \"" + pass + "\" " +
            (options.empty() ? "" : "with options = {" + options.str() + "} ") +
            "to " + function(),
        1, 1);
}

void Script::checkpoint() {
  hasCheckpoints = true;
  line("transform.include @checkpoint failures(propagate) () : () -> ()");
}

void Script::addCleanups(Builder &b) {
  if (b.feature("canonicalize", 15))
    applyPatterns({"canonicalization"});
  if (b.feature("cse", 8))
    applyInPlace("apply_cse to " + function());
  if (b.feature("licm", 8))
    applyPass("loop-invariant-code-motion");
}

std::string Script::finish() const {
  return "module attributes {transform.with_named_sequence} {\n" +
         std::string(hasCheckpoints
                         ? "  transform.named_sequence @checkpoint() {\n"
                           "    transform.yield\n  }\n"
                         : "") +
         "  transform.named_sequence @__transform_main(%root: " +
         kHandle.str() + " {transform.readonly}) {\n" + body +
         "    transform.yield\n  }\n}\n";
}
