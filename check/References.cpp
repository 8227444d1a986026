#include "check/References.h"

#include "oracles/Compare.h"
#include "targets/Diagnostics.h"
#include "targets/Schedule.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace forall;
using func::FuncOp;

/// The functions with a body. Those of different modules may share a name.
static llvm::MapVector<FuncOp, std::string> nameFunctions(ModuleOp module) {
  llvm::MapVector<FuncOp, std::string> names;
  llvm::StringMap<unsigned> counts;
  for (FuncOp function : getFunctions(module)) {
    unsigned count = ++counts[function.getName()];
    names[function] = function.getName().str() +
                      (count > 1 ? "#" + std::to_string(count) : "");
  }
  return names;
}

static llvm::StringMap<FuncOp> getFunctionsByName(ModuleOp module) {
  llvm::StringMap<FuncOp> functions;
  for (const auto &[function, name] : nameFunctions(module))
    functions[name] = function;
  return functions;
}

/// Adds to `functions` all that they call, directly or not.
static void addCallees(llvm::SetVector<FuncOp> &functions,
                       SymbolTableCollection &symbols) {
  for (size_t i = 0; i < functions.size(); ++i)
    functions[i]->walk([&](func::CallOp call) {
      auto callee =
          symbols.lookupNearestSymbolFrom<FuncOp>(call, call.getCalleeAttr());
      if (callee && !callee.isExternal())
        functions.insert(callee);
    });
}

std::optional<Outcome> References::run(ModuleOp original,
                                       const Directives &directives,
                                       const SearchOptions &options) {
  runs.clear();
  leftOut.clear();
  llvm::SetVector<FuncOp> wanted(llvm::from_range, getEntryPoints(original));
  if (wanted.empty())
    return Outcome::make(Verdict::BadInput, "there is no func.func with a body")
        .at(Stage::Input);
  llvm::MapVector<FuncOp, std::string> names = nameFunctions(original);
  auto fits = [&](FuncOp function) {
    return directives.args && fitsArgs(function, *directives.args);
  };
  // ARGS that fits no function is an error of each.
  bool isForAll =
      names.size() == 1 || llvm::none_of(llvm::make_first_range(names), fits);

  SymbolTableCollection symbols;
  llvm::SetVector<FuncOp> covered;
  std::vector<llvm::SetVector<FuncOp>> reached;
  for (size_t i = 0; i < wanted.size(); ++i) {
    FuncOp function = wanted[i];
    Reference reference = runReference(
        function, isForAll || fits(function) ? directives.args : std::nullopt,
        options);
    if (!reference.problem) {
      runs.emplace_back(names[function], std::move(reference));
      covered.insert(function);
      continue;
    }
    Outcome problem = std::move(*reference.problem).at(Stage::Reference);
    problem.args = reference.args;
    if (names.size() > 1)
      problem.notes.push_back({"in @" + names[function]});
    leftOut.push_back({names[function], std::move(problem)});
    reached.emplace_back().insert(function);
    addCallees(reached.back(), symbols);
    // A compiler may fit a private function to its callers.
    wanted.insert_range(llvm::make_filter_range(
        reached.back(), [](FuncOp callee) { return callee.isPublic(); }));
  }
  if (leftOut.empty())
    return std::nullopt;
  addCallees(covered, symbols);
  for (auto [entry, functions] : llvm::zip_equal(leftOut, reached))
    for (FuncOp function : functions)
      if (!covered.contains(function) || function == functions.front())
        entry.functions.emplace_back(names[function], function);
  if (!runs.empty())
    return std::nullopt;
  return findLeftOut().value_or(leftOut.front().problem);
}

std::optional<Outcome> References::findLeftOut() const {
  for (const LeftOut &entry : leftOut)
    if (hasOutputs(entry.functions.front().second))
      return entry.problem;
  return std::nullopt;
}

/// Whether `function` can take the arguments that `reference` ran on.
static bool accepts(FuncOp function, const Reference &reference) {
  return llvm::equal(function.getArgumentTypes(), reference.arguments,
                     [](Type type, const Tensor &argument) {
                       auto shaped = dyn_cast<ShapedType>(type);
                       return ElementType::get(type) == argument.type &&
                              (shaped
                                   ? !shaped.hasRank() ||
                                         succeeded(verifyCompatibleShape(
                                             shaped.getShape(), argument.shape))
                                   : argument.shape.empty());
                     });
}

SmallVector<FuncOp> References::findCounterparts(ModuleOp version) const {
  llvm::StringMap<FuncOp> functions = getFunctionsByName(version);
  SmallVector<FuncOp> counterparts;
  for (const auto &[name, reference] : runs) {
    FuncOp function = functions.lookup(name);
    // A program that is one function may call it anything.
    if (!function && runs.size() == 1 && leftOut.empty())
      if (SmallVector<FuncOp> all = getEntryPoints(version); all.size() == 1)
        function = all.front();
    counterparts.push_back(function && accepts(function, reference) ? function
                                                                    : nullptr);
  }
  return counterparts;
}

std::optional<Outcome> References::compare(ModuleOp version,
                                           const Limits &limits) const {
  std::optional<Outcome> trouble;
  for (auto [run, function] :
       llvm::zip_equal(runs, findCounterparts(version))) {
    const auto &[name, reference] = run;
    std::optional<Outcome> found =
        function ? forall::compare(reference.execution,
                                   Interpreter(function).run(
                                       reference.arguments,
                                       {.limits = limits,
                                        .fillsEmpty = reference.isFilled}))
                 : Outcome::make(Verdict::Unsupported,
                                 "'func.func' @" + name +
                                     " is gone, or takes other arguments");
    if (!found)
      continue;
    found->args = reference.args;
    if (runs.size() + leftOut.size() > 1)
      found->notes.push_back({"in @" + name});
    if (reference.isFilled && isFailure(found->verdict))
      found->notes.push_back(
          {"this may be an effect of --fill-empty: a compiler is free to give "
           "'tensor.empty' other contents"});
    if (isFailure(found->verdict))
      return found;
    if (!trouble)
      trouble = std::move(found);
  }
  return trouble;
}

std::optional<Outcome> References::findUnchecked(ModuleOp version) const {
  if (leftOut.empty())
    return std::nullopt;
  llvm::StringMap<FuncOp> functions = getFunctionsByName(version);
  for (const LeftOut &entry : leftOut)
    for (const auto &[name, function] : entry.functions)
      if (FuncOp now = functions.lookup(name);
          now && !isSameProgram(function, now, /*ignoresHints=*/true)) {
        Outcome problem = entry.problem;
        problem.notes.push_back(
            {"@" + name +
             " is changed, and cannot be checked; no other function fails"});
        return problem;
      }
  return std::nullopt;
}

void References::annotate(Outcome &pass) const {
  for (const auto &[name, reference] : runs) {
    if (runs.size() > 1 && reference.wasSearched) {
      pass.notes.push_back({"@" + name + " ran with ARGS: " + reference.args});
      pass.notesGiveArgs = true;
    }
    if (reference.isFilled)
      pass.notes.push_back(
          {strfmt("@{0} ran with {1} in each element of its empty tensors",
                  name, kEmptyContents)});
    if (reference.numUndefined)
      pass.notes.push_back({strfmt(
          "@{0} leaves {1} output elements undefined, which prove nothing",
          name, reference.numUndefined)});
  }
  for (const LeftOut &entry : leftOut)
    pass.notes.push_back(
        {"@" + entry.name + " was left out: " + entry.problem.message.text});
}

bool References::isFilled() const {
  return llvm::any_of(llvm::make_second_range(runs),
                      std::mem_fn(&Reference::isFilled));
}
