#include "triage/StockTools.h"

#include "core/Config.h"
#include "targets/Schedule.h"
#include "targets/external/Tool.h"
#include "triage/RunScripts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace mlir;
using namespace forall;
namespace sys = llvm::sys;

constexpr llvm::StringLiteral forall::kCpuLoweringScript =
    R"(module @lowering attributes {transform.with_named_sequence} {
  transform.named_sequence @lower(%root: !transform.any_op {transform.readonly}) {
    %softmax = transform.structured.match ops{["linalg.softmax"]} in %root : (!transform.any_op) -> !transform.any_op
    %0 = transform.structured.decompose_interface %softmax : (!transform.any_op) -> !transform.any_op
    %pack = transform.structured.match ops{["linalg.pack"]} in %root : (!transform.any_op) -> !transform.op<"linalg.pack">
    %1:3 = transform.structured.lower_pack %pack {lowerPadLikeWithInsertSlice = false} : (!transform.op<"linalg.pack">)
        -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    %unpack = transform.structured.match ops{["linalg.unpack"]} in %root : (!transform.any_op) -> !transform.op<"linalg.unpack">
    %2:4 = transform.structured.lower_unpack %unpack {lowerUnpadLikeWithExtractSlice = false} : (!transform.op<"linalg.unpack">)
        -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    transform.yield
  }
}
)";

constexpr llvm::StringLiteral forall::kCpuPipeline =
    "convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-"
    "boundaries "
    "allow-return-allocs-from-loops "
    "function-boundary-type-conversion=identity-layout-map},"
    "scf-forall-to-for,convert-linalg-to-loops,convert-vector-to-scf,"
    "expand-strided-metadata,lower-affine,convert-scf-to-cf,convert-vector-to-"
    "llvm,"
    "convert-to-llvm,reconcile-unrealized-casts";

std::optional<std::string> forall::findStockTool(StringRef name) {
  llvm::ErrorOr<std::string> path =
      sys::findProgramByName(name, {kLlvmToolsDir});
  return path ? std::optional(*path) : std::nullopt;
}

std::vector<std::string> forall::getRunnerFlags() {
  return {"-entry-point-result=void",
          strfmt("-shared-libs={0}/libmlir_runner_utils.so,{0}/"
                 "libmlir_c_runner_utils.so",
                 kLlvmLibraryDir)};
}

static bool needsOwnTool(StringRef text) {
  return llvm::any_of(
      ArrayRef<StringRef>{"iree", "transform.fuzz.", "fuse-forall"},
      [&](StringRef mark) { return text.contains(mark); });
}

/// `flag` as a RUN line holds it.
static std::string quoteFlag(StringRef flag) {
  auto [name, value] = flag.split('=');
  bool isPlain = llvm::all_of(
      value, [](char c) { return llvm::isAlnum(c) || c == '-' || c == '_'; });
  return isPlain ? flag.str()
                 : name.str() + "='" +
                       replaced(replaced(value, "'", "'\\''"), "%", "%%") + "'";
}

std::string forall::getRunLine(const Case &input, const CheckOptions &options) {
  if (input.driver == Driver::Compiler)
    return strfmt("iree-compile %s {0} -o /dev/null",
                  joined(llvm::map_range(input.flags, quoteFlag), " "));
  std::string tool = options.target->stockTool;
  if (tool == "mlir-opt" && needsOwnTool(input.text + input.pipeline))
    tool = "forall-opt";
  SmallVector<std::string> commands;
  for (StringRef command : splitCommands(input.pipeline)) {
    std::string text = commands.empty() ? tool + " %s" : tool;
    for (const std::string &flag : input.flags)
      text += " " + quoteFlag(flag);
    for (const std::string &flag :
         input.pipeline.empty() ? std::vector{options.target->interpreter}
                                : getToolFlags(command))
      text += " " + quoteFlag(flag);
    commands.push_back(std::move(text));
  }
  return joined(commands, " | ");
}

std::string forall::writeWithRunLine(const Case &input,
                                     const CheckOptions &options) {
  return strfmt("// RUN: {0}\n// FORMAT: {1}\n", getRunLine(input, options),
                kCaseFormat) +
         input.withoutDirectives({"RUN", "FORMAT"});
}

/// Lines of `@main` that define `name` as `value`, of type `type`.
static std::string writeInput(const std::string &name, const Tensor &value,
                              Type type) {
  Type element = getElementTypeOrSelf(type);
  SmallVector<Attribute> cells;
  for (Scalar cell : value.cells)
    cells.push_back(value.type.isFloat()
                        ? Attribute(FloatAttr::get(element, cell.asFloat()))
                        : Attribute(IntegerAttr::get(element, cell.bits)));
  if (!isa<ShapedType>(type))
    return strfmt("  {0} = arith.constant {1}\n", name, cells.front());
  ShapedType fixed = RankedTensorType::get(value.shape, element);
  if (isa<VectorType>(type))
    fixed = cast<ShapedType>(type);
  auto data = DenseElementsAttr::get(fixed, cells);
  if (type == fixed)
    return strfmt("  {0} = arith.constant {1}\n", name, data);
  std::string text = strfmt("  {0}_data = arith.constant {1}\n", name, data);

  if (isa<TensorType>(type))
    return text + strfmt("  {0} = tensor.cast {0}_data : {1} to {2}\n", name,
                         fixed, type);
  auto buffer = MemRefType::get(value.shape, element);
  std::string memory = type == buffer ? name : name + "_memory";
  text += strfmt("  {0} = memref.alloc() : {1}\n"
                 "  bufferization.materialize_in_destination {2}_data in "
                 "writable {0} : ({3}, {1}) -> ()\n",
                 memory, buffer, name, fixed);
  if (type != buffer)
    text += strfmt("  {0} = memref.cast {1} : {2} to {3}\n", name, memory,
                   buffer, type);
  return text;
}

std::string forall::nameElement(StringRef output, ArrayRef<int64_t> point) {
  return point.empty() ? output.str()
                       : strfmt("{0} at [{1}]", output, joined(point));
}

std::string forall::writeCall(func::FuncOp function, StringRef callee,
                              StringRef label, const Reference &reference,
                              StringRef name, ArrayRef<int64_t> point) {
  std::string text, stem = "%" + label.str();
  SmallVector<std::string> arguments, indices;
  for (auto [number, value, type] :
       llvm::enumerate(reference.arguments, function.getArgumentTypes()))
    text += writeInput(
        arguments.emplace_back(strfmt("{0}_in{1}", stem, number)), value, type);
  text += strfmt("  {0}func.call {1}({2}) : {3}\n",
                 function.getNumResults()
                     ? strfmt("{0}:{1} = ", stem, function.getNumResults())
                     : "",
                 FlatSymbolRefAttr::get(function.getContext(), callee),
                 joined(arguments), function.getFunctionType());
  for (auto [dim, index] : llvm::enumerate(point))
    text += strfmt("  {0} = arith.constant {1} : index\n",
                   indices.emplace_back(strfmt("{0}_at{1}", stem, dim)), index);

  unsigned number = 0;
  llvm::to_integer(name.split(' ').second, number);
  bool isResult = name.starts_with("result");
  Type type = (isResult ? function.getResultTypes()
                        : function.getArgumentTypes())[number];
  std::string value =
      isResult ? strfmt("{0}#{1}", stem, number) : arguments[number];
  Type element = getElementTypeOrSelf(type);
  if (isa<ShapedType>(type)) {
    text += strfmt("  {0}_cell = {1} {2}[{3}] : {4}\n", stem,
                   isResult ? "tensor.extract" : "memref.load", value,
                   joined(indices), type);
    value = stem + "_cell";
  }
  text += strfmt("  vector.print str \"{0} {1}: \"\n  vector.print {2} : {3}\n",
                 label, nameElement(name, point), value, element);
  if (isa<FloatType>(element))
    text += strfmt(
        "  {0}_bits = arith.bitcast {1} : {2} to i{3}\n"
        "  vector.print str \"{4} bits: \"\n  vector.print {0}_bits : i{3}\n",
        stem, value, element, element.getIntOrFloatBitWidth(), label);
  return text;
}

static Expected<Transcript>
runTool(StringRef name, std::vector<std::string> arguments, StringRef input) {
  std::optional<std::string> path = findStockTool(name);
  if (!path)
    return makeError(name + " is not installed");
  return Tool{*path}.runOnce(std::move(arguments), input);
}

static std::string getFirstLine(StringRef text) {
  return text.ltrim().split('\n').first.take_front(200).str();
}

static Error runCompiler(StockRun &result, const Case &input, Verdict verdict) {
  Transcript run{.output = input.text, .code = 0};
  for (StringRef command : splitCommands(input.pipeline))
    if (run.code == 0)
      if (Error error =
              runTool("mlir-opt",
                      input.pipeline.empty()
                          ? std::vector<std::string>{"--transform-interpreter"}
                          : getToolFlags(command),
                      run.output)
                  .moveInto(run))
        return error;
  // A memory error may show as either a crash or invalid IR.
  result.status = (verdict == Verdict::Hang ? run.code < 0 : run.code != 0)
                      ? "confirmed"
                      : "not-confirmed";
  result.detail = run.code < 0    ? "mlir-opt died"
                  : run.code == 0 ? "mlir-opt succeeded"
                                  : getFirstLine(run.log);
  return Error::success();
}

StockRun forall::runStockTools(Sandbox &sandbox, const Case &input,
                               const Outcome &outcome) {
  StockRun result;
  const CheckOptions &options = sandbox.getOptions();
  auto finish = [&](Error error) {
    if (error)
      result.detail = toString(std::move(error));
    return result;
  };
  if (input.driver == Driver::Compiler) {
    if (outcome.is<Miscompiled>())
      result = showWithRuntime(sandbox, input);
    return result.status != "confirmed" &&
                   (outcome.is<Broke>() || outcome.isAfterLowering())
               ? StockRun{"confirmed", "IREE's own tools show it"}
               : result;
  }
  if (outcome.is<NotJudged>())
    return {.detail = "the target's own tool takes its output"};
  if (!options.target->capabilities.isOwnMlir && outcome.is<Broke>())
    return {"confirmed", "the target's own tool fails"};
  if (options.target->capabilities.isOwnMlir &&
      needsOwnTool(input.text + input.pipeline))
    return finish(makeError("the stock tools lack its ops or its steps"));
  if (outcome.is<Broke>())
    return finish(runCompiler(result, input, outcome.getVerdict()));
  if (!outcome.as<Miscompiled>().output || outcome.stage != Stage::Interp)
    return finish(makeError("a sequential run on a CPU need not show it"));
  StockRun shown;
  if (!StringRef(input.text).contains("util.func"))
    shown = showWithRunner(sandbox, input, outcome);
  // MLIR's own tools cannot lower all that IREE reads or writes.
  if (options.target->toolchain.compiler.empty() ||
      !(shown.status == "not-lowerable" ||
        StringRef(input.text).contains("util.func")))
    return shown;
  Case pinned = input;
  if (!outcome.args.empty())
    pinned.text =
        "// ARGS: " + outcome.args + "\n" + input.withoutDirectives({"ARGS"});
  StockRun run = showWithRuntime(sandbox, pinned);
  // A function that is lowered for a GPU will not compile for the CPU.
  return run.status == "confirmed" ||
                 StringRef(input.text).contains("util.func")
             ? run
             : shown;
}
