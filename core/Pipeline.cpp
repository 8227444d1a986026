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

SmallVector<StringRef> forall::splitCommands(StringRef pipeline) {
  SmallVector<StringRef> commands;
  const char *start = pipeline.begin();
  for (StringRef rest = pipeline; !rest.empty();) {
    if (rest.front() == '|') {
      commands.push_back(StringRef(start, rest.begin() - start).trim());
      start = rest.begin() + 1;
    }
    if (rest.front() == '{')
      takeOptions(rest);
    else
      rest = rest.drop_front();
  }
  commands.push_back(StringRef(start, pipeline.end() - start).trim());
  return commands;
}

static std::vector<PipelinePass> splitCommand(StringRef pipeline) {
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

bool forall::isPlainList(StringRef command) {
  return !command.ltrim().starts_with("builtin.module(") &&
         llvm::all_of(splitCommand(command), [](const PipelinePass &pass) {
           return pass.anchors.empty();
         });
}

std::vector<PipelinePass> forall::splitPipeline(StringRef pipeline) {
  std::vector<PipelinePass> passes;
  for (auto [number, command] : llvm::enumerate(splitCommands(pipeline))) {
    bool isFlag = isPlainList(command);
    for (PipelinePass &pass : splitCommand(command)) {
      pass.command = number;
      pass.isFlag = isFlag;
      passes.push_back(std::move(pass));
    }
  }
  return passes;
}

std::vector<std::string> forall::getToolFlags(StringRef command) {
  if (!isPlainList(command))
    return {"--pass-pipeline=" + anchorPipeline(command)};
  std::vector<std::string> flags;
  for (const PipelinePass &pass : splitCommand(command)) {
    StringRef options = pass.options;
    options.consume_front("{");
    options.consume_back("}");
    flags.push_back("--" + pass.name + (options.empty() ? "" : "=") +
                    options.str());
  }
  return flags;
}

bool forall::interpretsSchedule(StringRef pipeline) {
  return llvm::any_of(splitPipeline(pipeline), [](const PipelinePass &pass) {
    return StringRef(pass.name).ends_with("-interpreter");
  });
}

static std::string joinCommand(ArrayRef<PipelinePass> passes) {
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

std::string forall::joinPipeline(ArrayRef<PipelinePass> passes) {
  SmallVector<std::string> commands;
  while (!passes.empty()) {
    ArrayRef<PipelinePass> own =
        passes.take_while([&](const PipelinePass &pass) {
          return pass.command == passes.front().command;
        });
    commands.push_back(own.front().isFlag ? unanchorPipeline(joinCommand(own))
                                          : joinCommand(own));
    passes = passes.drop_front(own.size());
  }
  return commands.empty() ? kNoPasses.str() : joined(commands, " | ");
}

PipelinePass forall::keepReadableOptions(PipelinePass pass) {
  SmallVector<StringRef> words;
  llvm::SplitString(StringRef(pass.options).trim("{}"), words);
  if (llvm::any_of(words, [](StringRef word) { return !word.contains('='); }))
    return pass;
  llvm::erase_if(words, [](StringRef word) {
    return word.ends_with("=") || word.ends_with("=opaque") ||
           word.ends_with("=unknown") || word.count('{') != word.count('}');
  });
  pass.options = words.empty() ? "" : "{" + joined(words, " ") + "}";
  return pass;
}
