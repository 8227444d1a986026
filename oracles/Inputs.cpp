#include "oracles/Inputs.h"

#include "core/Choices.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace forall;

namespace {
/// What is known of an argument before any search.
struct Parameter {
  ElementType type;
  bool isShaped = false;
  bool isIndex = false;
  /// Whether the type alone gives the shape.
  bool isStatic = false;
  /// With `ShapedType::kDynamic` for sizes that are still open.
  Shape shape;
  std::optional<Scalar> value;

  /// Integer scalars may be sizes or offsets, so they are searched for too.
  bool isOpen() const {
    return isShaped ? ShapedType::isDynamicShape(shape)
                    : !value && !type.isFloat();
  }
};
} // namespace

static Error parseShape(StringRef text, ShapedType type, Shape &shape) {
  shape.clear();
  if (text != "scalar")
    for (StringRef size : llvm::split(text, 'x'))
      if (!llvm::to_integer(size.trim(), shape.emplace_back(), 10) ||
          shape.back() < 0)
        return makeError("'" + text + "' is not a shape, such as 12x8");
  if (type.hasRank() && failed(verifyCompatibleShape(shape, type.getShape())))
    return makeError(strfmt("the shape {0} does not fit {1}", text, type));
  return Error::success();
}

static Expected<Scalar> parseScalar(StringRef text, Type type,
                                    ElementType element) {
  double real = 0;
  int64_t integer = text == "true";
  text.consume_front("+");
  if (element.isFloat() && llvm::to_float(text, real))
    return Scalar::ofFloat(element.round(real));
  if (!element.isFloat() &&
      (text == "true" || text == "false" ||
       llvm::to_integer(text, integer, 10)) &&
      (llvm::isIntN(element.width, integer) ||
       llvm::isUIntN(element.width, integer)))
    return element.fromInteger(integer);
  return makeError(strfmt("'{0}' is not a value of type {1}", text, type));
}

static Expected<Parameter> parseParameter(Type type, ElementType element,
                                          StringRef text) {
  auto shaped = dyn_cast<ShapedType>(type);
  Parameter parameter{element, bool(shaped),
                      getElementTypeOrSelf(type).isIndex(),
                      shaped && shaped.hasStaticShape()};
  if (shaped)
    parameter.shape = shaped.hasRank() ? Shape(shaped.getShape())
                                       : Shape{ShapedType::kDynamic};
  if (text == "_")
    return parameter;
  if (shaped) {
    if (Error error = parseShape(text, shaped, parameter.shape))
      return error;
    return parameter;
  }
  Expected<Scalar> value = parseScalar(text, type, element);
  if (!value)
    return value.takeError();
  parameter.value = *value;
  return parameter;
}

/// The input that is `position` elements into the arguments. No value is zero,
/// and none comes twice before all have been used.
static Scalar getInput(const Parameter &parameter, uint64_t position) {
  // Tensors of indices are used to gather, so they stay small.
  int64_t bound = parameter.isIndex ? 2 : getInputBound(parameter.type);
  static std::map<std::pair<int64_t, uint64_t>, SmallVector<int64_t>> rounds;
  // An odd count, so that the pattern does not repeat with a tensor's rows.
  constexpr uint64_t kNumOrders = 61;
  uint64_t round = position / (2 * bound) % kNumOrders;
  SmallVector<int64_t> &order = rounds[{bound, round}];
  if (order.empty())
    order = Choices::fromSeed(bound, round).permutation(2 * bound);
  int64_t drawn = order[position % (2 * bound)];
  if (parameter.isIndex || parameter.type.width == 1)
    return parameter.type.fromInteger(drawn % 2);
  return parameter.type.fromInteger(drawn < bound ? drawn + 1
                                                  : bound - drawn - 1);
}

/// Fixes what is open by `choose`, and fills the arguments.
static std::optional<Outcome>
makeArguments(ArrayRef<Parameter> parameters, const Limits &limits,
              function_ref<int64_t(bool isSize)> choose, Reference &reference) {
  SmallVector<std::string> spelled;
  uint64_t position = 0;
  for (const Parameter &parameter : parameters) {
    Tensor &tensor =
        reference.arguments.emplace_back(parameter.type, parameter.shape);
    for (int64_t &size : tensor.shape)
      if (ShapedType::isDynamic(size))
        size = choose(/*isSize=*/true);
    int64_t count = countElements(tensor.shape);
    if (count > limits.elements)
      return Outcome::make(
          Verdict::BadInput,
          strfmt("argument {0} has shape [{1}], above the limit of {2} "
                 "elements; see --max-elements",
                 spelled.size(), joined(tensor.shape), limits.elements));
    tensor.cells.reserve(count);
    for (int64_t i = 0; i < count; ++i)
      tensor.cells.push_back(getInput(parameter, position++));
    if (parameter.isShaped) {
      spelled.push_back(parameter.isStatic ? "_" : joined(tensor.shape, "x"));
      continue;
    }
    if (parameter.isOpen())
      tensor.cells.front() = tensor.type.fromInteger(choose(/*isSize=*/false));
    tensor.cells.front() = parameter.value.value_or(tensor.cells.front());
    spelled.push_back(tensor.type.print(tensor.cells.front()));
  }
  reference.args = joined(spelled);
  return std::nullopt;
}

static Outcome asBadInput(Outcome fault) {
  if (fault.verdict == Verdict::Unsupported ||
      fault.verdict == Verdict::BadInput)
    return fault;
  fault.message.text =
      strfmt("the original program is {0}: {1}",
             fault.verdict == Verdict::Race ? "racy" : "undefined",
             fault.message.text);
  fault.verdict = Verdict::BadInput;
  return fault;
}

/// Sets `reference.problem`, and returns the share of output cells defined.
static double judge(Reference &reference) {
  const Execution &execution = reference.execution;
  if (execution.fault) {
    reference.problem = asBadInput(*execution.fault);
    return 0;
  }
  double defined = 0, total = 0;
  PoisonId worst = 0;
  for (const Output &output : execution.outputs)
    for (Scalar cell : output.value.cells) {
      worst = std::max(worst, cell.poison);
      defined += !cell.poison;
      ++total;
    }
  if (History::isRace(worst)) {
    reference.problem = asBadInput(execution.history.explain(worst));
  } else if (defined == 0) {
    reference.problem = Outcome::make(
        Verdict::BadInput, "the original program defines no output element");
    if (worst)
      reference.problem->notes.push_back(
          execution.history.explain(worst).message);
  }
  return reference.problem ? 0 : defined / total;
}

/// Numbers that the function mentions are likely to fit it.
static SmallVector<int64_t> collectHints(func::FuncOp function) {
  llvm::SetVector<int64_t> hints;
  hints.insert_range(ArrayRef<int64_t>{6, 8, 4, 12, 16, 3, 2, 5, 1});
  function.walk([&](Operation *op) {
    for (Type type :
         llvm::concat<Type>(SmallVector<Type>(op->getOperandTypes()),
                            SmallVector<Type>(op->getResultTypes())))
      if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
        hints.insert_range(shaped.getShape());
    if (auto number = op->getAttrOfType<IntegerAttr>("value"))
      hints.insert(number.getValue().trySExtValue().value_or(0));
  });
  return llvm::filter_to_vector(
      hints, [](int64_t hint) { return hint > 0 && hint <= 512; });
}

Reference
forall::runReference(func::FuncOp function,
                     const std::optional<std::vector<std::string>> &args,
                     const Limits &limits) {
  if (args && args->size() != function.getNumArguments())
    return {.problem = Outcome::make(
                Verdict::BadInput,
                strfmt("ARGS has {0} entries, but @{1} has {2} arguments",
                       args->size(), function.getName(),
                       function.getNumArguments()))};
  SmallVector<Parameter> parameters;
  for (auto [number, type] : llvm::enumerate(function.getArgumentTypes())) {
    std::optional<ElementType> element = ElementType::get(type);
    if (!element)
      return {.problem = Outcome::make(
                  Verdict::Unsupported,
                  strfmt("'func.func' has no semantics on {0} here", type))};
    Expected<Parameter> parameter =
        parseParameter(type, *element, args ? StringRef((*args)[number]) : "_");
    if (!parameter)
      return {.problem = Outcome::make(
                  Verdict::BadInput, strfmt("ARGS, argument {0}: {1}", number,
                                            toString(parameter.takeError())))};
    parameters.push_back(*parameter);
  }

  Interpreter interpreter(function);
  std::optional<Reference> best;
  double bestShare = 0;
  int64_t stepsLeft = limits.steps;
  // Returns whether to search on.
  auto attempt = [&](function_ref<int64_t(bool)> choose) {
    Reference reference;
    double share = 0;
    reference.problem = makeArguments(parameters, limits, choose, reference);
    if (!reference.problem) {
      reference.execution =
          interpreter.run(reference.arguments, {limits, /*strictShapes=*/true});
      stepsLeft -= reference.execution.steps;
      share = judge(reference);
    }
    for (const Tensor &argument : reference.arguments)
      stepsLeft -= int64_t(argument.cells.size());
    bool hopeless =
        reference.problem && reference.problem->verdict == Verdict::Unsupported;
    if (!best || share > bestShare || (hopeless && bestShare == 0)) {
      best = std::move(reference);
      bestShare = share;
    }
    return bestShare < 1 && !hopeless && stepsLeft > 0;
  };
  if (llvm::none_of(parameters, std::mem_fn(&Parameter::isOpen))) {
    attempt([](bool) { return 0; });
    return std::move(*best);
  }

  // First one number for all sizes and one for all scalars, then mixtures.
  constexpr int kNumMixtures = 2000;
  SmallVector<int64_t> hints = collectHints(function);
  SmallVector<int64_t> scalars = hints;
  scalars.push_back(0);
  bool searching = true;
  for (int64_t size : hints)
    searching = searching && attempt([&](bool) { return size; });
  for (int round = 0; searching && round < kNumMixtures; ++round) {
    Choices choices = Choices::fromSeed(0, round);
    // A few distinct sizes make it likely that those which must agree do.
    SmallVector<int64_t> sizes(1 + round % 3);
    for (int64_t &size : sizes)
      size = choices.pick(hints);
    searching = attempt([&](bool isSize) {
      return isSize || choices.chance(30) ? choices.pick(sizes)
                                          : choices.pick(scalars);
    });
  }
  if (best->problem && best->problem->verdict == Verdict::BadInput)
    best->problem->notes.push_back(
        {"with the arguments " + best->args +
         "; none that were tried did better, so give them in an ARGS line"});
  return std::move(*best);
}
