// Divides functions into basic blocks.

#include "targets/coverage/CodeMap.h"

#include "llvm-c/Target.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"

using namespace forall;

namespace {
class BlockFinder {
public:
  BlockFinder(const llvm::Target &target, const llvm::Triple &triple)
      : registers(target.createMCRegInfo(triple)),
        syntax(target.createMCAsmInfo(*registers, triple, {})),
        processor(target.createMCSubtargetInfo(triple, "", "")),
        context(triple, syntax.get(), registers.get(), processor.get()),
        decoder(target.createMCDisassembler(*processor, context)),
        instructions(target.createMCInstrInfo()),
        analysis(target.createMCInstrAnalysis(instructions.get())) {}

  void addBlocks(const MachineFunction &function,
                 std::vector<breakpoints::Block> &blocks) const;

private:
  std::unique_ptr<llvm::MCRegisterInfo> registers;
  std::unique_ptr<llvm::MCAsmInfo> syntax;
  std::unique_ptr<llvm::MCSubtargetInfo> processor;
  llvm::MCContext context;
  std::unique_ptr<llvm::MCDisassembler> decoder;
  std::unique_ptr<llvm::MCInstrInfo> instructions;
  std::unique_ptr<llvm::MCInstrAnalysis> analysis;
};
} // namespace

void BlockFinder::addBlocks(const MachineFunction &function,
                            std::vector<breakpoints::Block> &blocks) const {
  ArrayRef<uint8_t> code = function.code;
  llvm::BitVector isInstruction(code.size()), isStart(code.size());
  bool endsBlock = true;
  for (uint64_t at = 0, size = 0; at < code.size(); at += size) {
    llvm::MCInst instruction;
    if (!decoder->getInstruction(instruction, size, code.drop_front(at), at,
                                 llvm::nulls()))
      break;
    // Padding may never run, and a trap of the program's own must stay one.
    if (StringRef name = instructions->getName(instruction.getOpcode());
        name.starts_with("NOOP") || name == "INT3")
      continue;
    isInstruction.set(at);
    if (endsBlock)
      isStart.set(at);
    endsBlock =
        analysis->isBranch(instruction) || analysis->isReturn(instruction);
    if (uint64_t target = 0;
        endsBlock && analysis->evaluateBranch(instruction, at, size, target) &&
        target < code.size())
      isStart.set(target);
  }
  isStart &= isInstruction;
  for (unsigned at : isStart.set_bits())
    blocks.push_back({uint32_t(function.address + at), code[at]});
}

/// Whether the mangled `name` is of MLIR, and of no dialect that is far from
/// tensors, loops and buffers.
static bool isNearFusion(StringRef name) {
  static constexpr StringRef kFar[] = {
      "5torch",       "9stablehlo",     "4chlo",  "4vhlo",    "4tosa",
      "5spirv",       "4LLVM",          "4NVVM",  "5ROCDL",   "3omp",
      "3acc",         "5emitc",         "5xegpu", "4xevm",    "3pdl",
      "7arm_s",       "7wasmss",        "3smt",   "4IREE2VM", "4IREE3HAL",
      "4IREE6Stream", "13sparse_tensor"};
  return name.contains("4mlir") && llvm::none_of(kFar, [&](StringRef word) {
           return name.contains(word);
         });
}

Expected<std::vector<breakpoints::Block>>
CodeMap::findBlocks(ArrayRef<unsigned> more) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86Disassembler();
  llvm::Triple triple("x86_64-linux-gnu");
  std::string problem;
  const llvm::Target *target =
      llvm::TargetRegistry::lookupTarget(triple, problem);
  if (!target)
    return makeError(problem);

  // Each named function votes for its file or against it.
  std::vector<int64_t> votes(files.size());
  for (const MachineFunction &function : functions)
    if (!function.name.empty())
      votes[function.file] += isNearFusion(function.name) ? 2 : -1;
  BlockFinder finder(*target, triple);
  std::vector<breakpoints::Block> blocks;
  for (MachineFunction &function : functions) {
    function.firstBlock = blocks.size();
    if ((votes[function.file] > 0 || llvm::is_contained(more, function.file)) &&
        (blocks.empty() || function.address > blocks.back().offset))
      finder.addBlocks(function, blocks);
    function.numBlocks = blocks.size() - function.firstBlock;
  }
  if (blocks.empty())
    return makeError(
        "no function in it is known to be MLIR's; is it stripped?");
  return blocks;
}
