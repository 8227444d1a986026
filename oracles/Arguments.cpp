#include "oracles/Arguments.h"

#include "core/Choices.h"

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

std::optional<Outcome>
forall::parseParameters(func::FuncOp function,
                        std::optional<ArrayRef<std::string>> args,
                        SmallVectorImpl<Parameter> &parameters) {
  if (args && args->size() != function.getNumArguments())
    return Outcome::make(Verdict::BadInput,
                         strfmt("ARGS has {0} entries, but @{1} has {2} "
                                "arguments; commas separate the entries",
                                args->size(), function.getName(),
                                function.getNumArguments()));
  for (auto [number, type] : llvm::enumerate(function.getArgumentTypes())) {
    std::optional<ElementType> element = ElementType::get(type);
    if (!element)
      return Outcome::make(
          Verdict::Unsupported,
          strfmt("'func.func' has no semantics on {0} here", type));
    if (Error error = parseParameter(type, *element,
                                     args ? StringRef((*args)[number]) : "_")
                          .moveInto(parameters.emplace_back()))
      return Outcome::make(Verdict::BadInput,
                           strfmt("ARGS, argument {0}: {1}", number,
                                  toString(std::move(error))));
  }
  return std::nullopt;
}

/// Appends the `count` inputs from `position` elements into the arguments. No
/// value is zero, and none comes twice before all have been used.
static void appendInputs(const Parameter &parameter, uint64_t position,
                         int64_t count, std::vector<Scalar> &cells) {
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
    for (int64_t drawn : rest)
      cells.push_back(parameter.type.fromInteger(isBit ? drawn % 2
                                                 : drawn < bound
                                                     ? drawn + 1
                                                     : bound - drawn - 1));
    position += rest.size();
  }
}

std::optional<Outcome> forall::makeArguments(func::FuncOp function,
                                             ArrayRef<Parameter> parameters,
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
  if (hasDrawn)
    fitShapes(function, parameters, reference.arguments);

  uint64_t position = 0;
  for (auto [number, parameter, tensor] :
       llvm::enumerate(parameters, reference.arguments)) {
    int64_t count = countElements(tensor.shape);
    if (count > limits.elements)
      return Outcome::make(
          Verdict::BadInput,
          strfmt("argument {0} has shape [{1}], above the limit of {2} "
                 "elements; see --max-elements",
                 number, joined(tensor.shape), limits.elements));
    constexpr int64_t kMostTensors = 4;
    if (int64_t(position + count - 1) / kMostTensors >= limits.elements)
      return Outcome::make(
          Verdict::BadInput,
          strfmt("the arguments together have more than {0} times the limit of "
                 "{1} elements; see --max-elements",
                 kMostTensors, limits.elements));
    appendInputs(parameter, position, count, tensor.cells);
    position += count;
    if (parameter.isShaped)
      continue;
    if (parameter.isOpen()) {
      int64_t chosen = choose(/*isSize=*/false);
      tensor.cells.front() = tensor.type.fromInteger(
          tensor.type.width == 1 ? chosen != 0 : chosen);
    }
    tensor.cells.front() = parameter.value.value_or(tensor.cells.front());
  }
  reference.args = spellArguments(parameters, reference.arguments);
  return std::nullopt;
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
