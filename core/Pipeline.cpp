#include "core/Pipeline.h"

using namespace forall;

std::string forall::anchorPipeline(StringRef pipeline) {
  pipeline = pipeline.trim();
  return pipeline.starts_with("builtin.module(") && pipeline.ends_with(")")
             ? pipeline.str()
             : "builtin.module(" + pipeline.str() + ")";
}

std::string forall::unanchorPipeline(StringRef pipeline) {
  std::string whole = anchorPipeline(pipeline);
  return StringRef(whole).split('(').second.drop_back().str();
}

/// Takes the options at the start of `text`. They may hold whole pipelines, and
/// quoted braces.
static StringRef takeOptions(StringRef &text) {
  size_t size = 0;
  char quote = 0;
  for (int depth = 0; size < text.size() && (depth || size == 0); ++size) {
    char c = text[size];
    if (quote)
      quote = c == quote ? 0 : quote;
    else if (c == '"' || c == '\'')
      quote = c;
    else
      depth += (c == '{') - (c == '}');
  }
  StringRef options = text.take_front(size);
  text = text.drop_front(size);
  return options;
}

std::vector<PipelinePass> forall::splitPipeline(StringRef pipeline) {
  std::vector<PipelinePass> passes;
  std::vector<std::string> anchors;
  std::string inner = unanchorPipeline(pipeline);
  for (StringRef rest = inner; !rest.empty();) {
    StringRef word = rest.take_front(rest.find_first_of(",(){"));
    rest = rest.drop_front(word.size());
    word = word.trim();
    if (rest.consume_front("(")) {
      anchors.push_back(word.str());
      continue;
    }
    StringRef options = rest.starts_with("{") ? takeOptions(rest) : "";
    if (!word.empty())
      passes.push_back({anchors, word.str(), options.str()});
    if (rest.consume_front(")") && !anchors.empty())
      anchors.pop_back();
    rest.consume_front(",");
  }
  return passes;
}

std::string forall::joinPipeline(ArrayRef<PipelinePass> passes) {
  std::string text = "builtin.module(";
  ArrayRef<std::string> open;
  for (const PipelinePass &pass : passes) {
    size_t shared =
        std::ranges::mismatch(open, pass.anchors).in1 - open.begin();
    text.append(open.size() - shared, ')');
    text += &pass == passes.begin() ? "" : ",";
    open = pass.anchors;
    for (const std::string &anchor : open.drop_front(shared))
      text += anchor + "(";
    text += pass.name + pass.options;
  }
  return text.append(open.size() + 1, ')');
}
