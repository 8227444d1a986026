#include "oracles/trials/Arguments.h"

#include "core/Choices.h"
#include "oracles/trials/SizeEquations.h"
#include "oracles/trials/entry/Ports.h"
#include "oracles/trials/sampling/Sample.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace forall;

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
  parameter.value = element.parse(text);
  if (!parameter.value)
    return makeError(strfmt("'{0}' is not a value of type {1}", text, type));
  return parameter;
}

static StringRef getPortName(func::FuncOp function, unsigned number) {
  auto name = function.getArgAttrOfType<StringAttr>(number, kArgumentName);
  return name ? name.strref() : "";
}

std::optional<Outcome>
forall::parseParameters(func::FuncOp function,
                        std::optional<ArrayRef<std::string>> args,
                        SmallVectorImpl<Parameter> &parameters) {
  // The entries for ports may be left out.
  if (args && (args->size() > function.getNumArguments() ||
               (args->size() < function.getNumArguments() &&
                getPortName(function, args->size()).empty())))
    return Outcome::make(Verdict::BadInput,
                         strfmt("ARGS has {0} entries, but @{1} has {2} "
                                "arguments; commas separate the entries",
                                args->size(), function.getName(),
                                function.getNumArguments()));
  for (auto [number, type] : llvm::enumerate(function.getArgumentTypes())) {
    std::optional<ElementType> element = ElementType::get(type);
    if (!element)
      return Outcome::lacking(
          describeKind(type),
          {strfmt("'func.func' has no semantics on {0} here", type)});
    if (Error error = parseParameter(type, *element,
                                     args && number < args->size()
                                         ? StringRef((*args)[number])
                                         : "_")
                          .moveInto(parameters.emplace_back()))
      return Outcome::make(Verdict::BadInput,
                           strfmt("ARGS, argument {0}: {1}", number,
                                  toString(std::move(error))));
    Parameter &parameter = parameters.back();
    if (getPortName(function, number).starts_with(kBindingPort) &&
        parameter.isOpen()) {
      parameter.isMeasured = parameter.isStatic = true;
      parameter.shape = {0};
    }
    if (!parameter.isShaped && parameter.isOpen())
      // An index that the original ignores is there for a transform to take as
      // a tile size.
      parameter.assumption =
          getPortName(function, number).starts_with(kLaunchPort) ||
                  (parameter.isIndex &&
                   function.getArgument(number).use_empty())
              ? Assumption{.least = 1}
              : findAssumption(function.getArgument(number));
  }
  return std::nullopt;
}

static Error giveValue(const RawTensor &raw, Type type, bool isBinding,
                       Parameter &parameter) {
  Tensor tensor{parameter.type};
  if (!raw.type.empty()) {
    if (Error error = raw.decode().moveInto(tensor))
      return error;
  } else if (std::optional<Scalar> value = parameter.type.parse(raw.bytes);
             value && !parameter.isShaped) {
    tensor.cells = {*value};
  } else {
    return makeError(
        strfmt("'{0}' is not a value of type {1}", raw.bytes, type));
  }
  // A binding may see its data in another shape.
  if (isBinding && !parameter.isMeasured &&
      countElements(tensor.shape) == countElements(parameter.shape))
    tensor.shape = parameter.shape;
  if (tensor.type != parameter.type ||
      (!parameter.isMeasured &&
       failed(verifyCompatibleShape(tensor.shape, parameter.shape))))
    return makeError(strfmt("{0} does not fit {1}", raw.describe(), type));
  if (!parameter.isShaped) {
    parameter.value = tensor.cells.front();
    return Error::success();
  }
  if (!parameter.isMeasured)
    parameter.shape = tensor.shape;
  parameter.given.push_back(std::move(tensor));
  return Error::success();
}

Error forall::applyGiven(func::FuncOp function, ArrayRef<GivenInput> inputs,
                         llvm::MutableArrayRef<Parameter> parameters) {
  SmallVector<unsigned> plain, bindings;
  for (unsigned number : llvm::seq(function.getNumArguments())) {
    StringRef port = getPortName(function, number);
    if (port.empty() || port.starts_with(kBindingPort))
      (port.empty() ? plain : bindings).push_back(number);
    // A later version of a dispatch may see a port as another type.
    for (const GivenInput &input : inputs)
      if (!port.empty() && input.port == port)
        llvm::consumeError(
            giveValue(input.value, function.getArgumentTypes()[number],
                      port.starts_with(kBindingPort), parameters[number]));
  }
  if (inputs.empty() || !inputs.front().port.empty())
    return Error::success();
  // The last bindings of a dispatch are its outputs.
  ArrayRef<unsigned> numbers =
      plain.empty() ? ArrayRef(bindings).take_front(inputs.size())
                    : ArrayRef(plain);
  if (numbers.size() != inputs.size())
    return makeError(strfmt("@{0} takes {1} inputs, but {2} are given",
                            function.getName(), numbers.size(), inputs.size()));
  for (auto [place, number, input] : llvm::enumerate(numbers, inputs))
    if (Error error =
            giveValue(input.value, function.getArgumentTypes()[number],
                      plain.empty(), parameters[number])) {
      std::string misfit = toString(std::move(error));
      // A buffer view that nothing reads has no type.
      if (!function.getArgument(number).use_empty() ||
          !function->hasAttr("iree.abi.stub"))
        return makeError(strfmt("input {0} of @{1}: {2}", place,
                                function.getName(), misfit));
    }
  return Error::success();
}

Scalar forall::makeFirstInput(const ElementType &type, int64_t whole) {
  return type.isFloat() && whole % 3 == 0
             ? type.fromFloat(double(whole) - (whole > 0 ? 0.5 : -0.5))
             : type.fromInteger(whole);
}

/// Appends the `count` inputs from `position` elements into the arguments. No
/// value is zero, and none comes twice before all have been used.
static void appendInputs(const Parameter &parameter, uint64_t position,
                         int64_t count, std::vector<Scalar> &cells,
                         bool takesHalves = false) {
  // Tensors of indices are used to gather, so they stay small.
  int64_t bound = parameter.isIndex ? 2 : getInputBound(parameter.type);
  static std::map<std::pair<int64_t, uint64_t>, SmallVector<int64_t>> rounds;
  // An odd count, so that the pattern does not repeat with a tensor's rows.
  constexpr uint64_t kNumOrders = 61;
  bool isBit = parameter.isIndex || parameter.type.width == 1;
  cells.reserve(count);
  for (uint64_t end = position + count; position < end;) {
    uint64_t round = position / (2 * bound) % kNumOrders;
    SmallVector<int64_t> &order = rounds[{bound, round}];
    if (order.empty())
      order = Choices::fromSeed(bound, round).permutation(2 * bound);
    auto rest = ArrayRef(order)
                    .drop_front(position % (2 * bound))
                    .take_front(end - position);
    for (int64_t drawn : rest) {
      int64_t whole = isBit           ? drawn % 2
                      : drawn < bound ? drawn + 1
                                      : bound - drawn - 1;
      cells.push_back(takesHalves ? makeFirstInput(parameter.type, whole)
                                  : parameter.type.fromInteger(whole));
    }
    position += rest.size();
  }
}

/// Sets the size of each binding to what its subspans need. Those come first in
/// a dispatch, so a short run will do.
static Execution measureBindings(ArrayRef<Parameter> parameters, Limits limits,
                                 Reference &reference) {
  constexpr int64_t kMeasuringSteps = 300'000;
  std::vector<Tensor> arguments = reference.arguments;
  for (auto [parameter, tensor] : llvm::zip_equal(parameters, arguments))
    if (parameter.isMeasured)
      tensor.shape = {limits.elements = Limits().elements};
  limits.steps = kMeasuringSteps;
  Sampling least;
  Execution run = reference.interpreter->run(
      arguments, {.limits = limits, .sampling = &least});
  for (const auto &[number, subspans] : run.subspans)
    if (parameters[number].isMeasured)
      reference.arguments[number].shape = {
          *llvm::max_element(llvm::make_second_range(subspans))};
  return run;
}

/// Writes each of `parts` to the next of `subspans` that has its size.
static void placeParts(ArrayRef<Tensor> parts,
                       ArrayRef<std::pair<int64_t, int64_t>> subspans,
                       Tensor &binding) {
  for (auto [start, end] : subspans)
    if (!parts.empty() && end <= int64_t(binding.cells.size()) &&
        end - start == int64_t(parts.front().cells.size()))
      llvm::copy(parts.consume_front().cells, binding.cells.begin() + start);
}

static bool mayRound(func::FuncOp function) {
  return function
      .walk([](Operation *op) {
        StringRef name = op->getName().getStringRef();
        return WalkResult(success(!name.starts_with("math.") &&
                                  !name.starts_with("arith.fpto") &&
                                  name != "func.call"));
      })
      .wasInterrupted();
}

/// Gives `tensor` its cells, unless that would make all of them too many.
static std::optional<Outcome> fill(const Parameter &parameter, size_t number,
                                   const Limits &limits, int64_t &position,
                                   Reference &reference) {
  constexpr int64_t kMostTensors = 4;
  Tensor &tensor = reference.arguments[number];
  bool isGiven = !parameter.given.empty() && !parameter.isMeasured;
  reference.hasGivenData |= !parameter.given.empty();
  int64_t count = countElements(tensor.shape);
  if (count > limits.elements)
    return Outcome::make(Reason::TooManyElements,
                         strfmt("argument {0} has shape [{1}], {2}", number,
                                joined(tensor.shape),
                                limits.describeExcess(count)));
  if (parameter.isShaped &&
      (count > limits.wholeElements ||
       (position + count - 1) / kMostTensors >= limits.wholeElements)) {
    reference.isSampled = true;
    if (!isGiven)
      return std::nullopt;
  }
  if (isGiven)
    tensor.cells = parameter.given.front().cells;
  else if (!parameter.isShaped || tensor.type.isFloat() ||
           reference.integers == IntegerData::Varied)
    // In 16 bits, halves leave too little room for exact sums. So they are only
    // for functions that may tell them from whole numbers.
    appendInputs(parameter, position, count, tensor.cells,
                 tensor.type.width >= 32 ||
                     (tensor.type.isFloat() && mayRound(reference.function)));
  else if (reference.integers == IntegerData::Bits)
    appendInputs({.type = tensor.type, .isIndex = true}, position, count,
                 tensor.cells);
  else
    for (int64_t value = count; value-- > 0;)
      tensor.cells.push_back(tensor.type.fromInteger(value));
  position += count;
  return std::nullopt;
}

std::optional<Outcome> forall::makeArguments(ArrayRef<Parameter> parameters,
                                             const Limits &limits,
                                             Chooser choose,
                                             Reference &reference) {
  bool hasDrawn = false;
  for (const Parameter &parameter : parameters)
    for (int64_t &size :
         reference.arguments.emplace_back(parameter.type, parameter.shape)
             .shape)
      if (ShapedType::isDynamic(size)) {
        size = choose(/*isSize=*/true);
        hasDrawn = true;
      }
  for (auto [parameter, tensor] :
       llvm::zip_equal(parameters, reference.arguments)) {
    if (parameter.value)
      tensor.cells = {*parameter.value};
    if (parameter.isShaped || !parameter.isOpen())
      continue;
    int64_t chosen = parameter.assumption.pick(choose(/*isSize=*/false));
    tensor.cells = {
        tensor.type.fromInteger(tensor.type.width == 1 ? chosen != 0 : chosen)};
  }
  if (reference.solvesSizes)
    solveSizes(reference.function, parameters, reference.arguments);
  else if (hasDrawn)
    fitShapes(reference.function, parameters, reference.arguments);

  int64_t position = 0;
  for (auto [number, parameter, tensor] :
       llvm::enumerate(parameters, reference.arguments)) {
    if (!tensor.cells.empty())
      ++position;
    else if (std::optional<Outcome> problem =
                 fill(parameter, number, limits, position, reference))
      return problem;
  }
  Execution measured;
  if (llvm::any_of(parameters, std::mem_fn(&Parameter::isMeasured)))
    measured = measureBindings(parameters, limits, reference);
  for (auto [number, parameter] : llvm::enumerate(parameters)) {
    if (!parameter.isMeasured)
      continue;
    if (std::optional<Outcome> problem =
            fill(parameter, number, limits, position, reference))
      return problem;
    placeParts(parameter.given, measured.subspans[number],
               reference.arguments[number]);
  }
  reference.args = spellArguments(parameters, reference.arguments);
  return std::nullopt;
}

void forall::dropLargeCells(llvm::MutableArrayRef<Tensor> arguments) {
  for (Tensor &tensor : arguments)
    if (tensor.type.isFloat() && int64_t(tensor.cells.size()) > kMostPlainCells)
      tensor.cells = std::vector<Scalar>();
}

std::string forall::spellArguments(ArrayRef<Parameter> parameters,
                                   ArrayRef<Tensor> arguments) {
  SmallVector<std::string> spelled;
  for (auto [parameter, tensor] : llvm::zip_equal(parameters, arguments))
    spelled.push_back(!parameter.isShaped
                          ? tensor.type.print(tensor.cells.front())
                      : parameter.isStatic ? "_"
                                           : joined(tensor.shape, "x"));
  return joined(spelled);
}
