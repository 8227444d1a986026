// A linker keeps the functions of one object file together and in order, and a
// compiler writes the exported ones first.

#include "targets/coverage/CodeMap.h"

#include "core/Files.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/DebugInfo/DWARF/DWARFDebugFrame.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Path.h"

using namespace forall;
namespace object = llvm::object;

template <typename T>
static T orDefault(Expected<T> value) {
  return llvm::expectedToOptional(std::move(value)).value_or(T());
}

ArrayRef<uint8_t> CodeMap::getBytes(uint64_t address) const {
  for (const object::SectionRef &section : binary.getBinary()->sections())
    if (section.getAddress() &&
        address - section.getAddress() < section.getSize())
      return llvm::arrayRefFromStringRef(
          orDefault(section.getContents())
              .substr(address - section.getAddress()));
  return {};
}

static bool isFunctionSymbol(const object::ELFSymbolRef &symbol) {
  return symbol.getELFType() == llvm::ELF::STT_FUNC && symbol.getSize();
}

void CodeMap::readSymbols() {
  unsigned file = 0;
  for (object::ELFSymbolRef symbol : binary.getBinary()->symbols()) {
    StringRef name = orDefault(symbol.getName());
    if (symbol.getELFType() == llvm::ELF::STT_FILE) {
      file = name.empty() ? 0 : files.size();
      files.push_back({name.str()});
    }
    uint64_t address = orDefault(symbol.getAddress());
    if (isFunctionSymbol(symbol) && address)
      functions.push_back(
          {address, getBytes(address).take_front(symbol.getSize()), name,
           symbol.getBinding() == llvm::ELF::STB_LOCAL ? file : 0});
  }
}

Error CodeMap::readStripped(StringRef folder) {
  auto &library = llvm::cast<object::ELFObjectFileBase>(*binary.getBinary());
  std::unique_ptr<llvm::DWARFContext> dwarf =
      llvm::DWARFContext::create(library);
  Expected<const llvm::DWARFDebugFrame *> frames = dwarf->getEHFrame();
  if (!frames)
    return frames.takeError();
  llvm::DenseMap<uint64_t, size_t> byAddress;
  for (const llvm::dwarf::FrameEntry &entry : (*frames)->entries())
    if (const auto *frame = llvm::dyn_cast<llvm::dwarf::FDE>(&entry)) {
      uint64_t address = frame->getInitialLocation();
      byAddress[address] = functions.size();
      functions.push_back(
          {address, getBytes(address).take_front(frame->getAddressRange())});
    }
  llvm::DenseMap<StringRef, MachineFunction *> byName;
  for (object::ELFSymbolRef symbol : library.getDynamicSymbolIterators())
    if (auto place = byAddress.find(orDefault(symbol.getAddress()));
        place != byAddress.end() && isFunctionSymbol(symbol)) {
      MachineFunction &function = functions[place->second];
      function.name = orDefault(symbol.getName());
      // Several files may define a weak one.
      if (symbol.getBinding() == llvm::ELF::STB_GLOBAL)
        byName[function.name] = &function;
    }

  for (StringRef name : listFolder(folder)) {
    auto buffer = name.starts_with("libMLIR") && name.ends_with(".a")
                      ? llvm::MemoryBuffer::getFile(folder + "/" + name)
                      : std::make_error_code(std::errc::invalid_argument);
    std::unique_ptr<object::Archive> archive =
        buffer ? orDefault(object::Archive::create(**buffer)) : nullptr;
    if (!archive)
      continue;
    archives.push_back(std::move(*buffer));
    for (const object::Archive::Symbol &symbol : archive->symbols()) {
      MachineFunction *function = byName.lookup(symbol.getName());
      auto member = function ? llvm::expectedToOptional(symbol.getMember())
                             : std::nullopt;
      if (!member)
        continue;
      std::string path = strfmt(
          "{0}/{1}", llvm::sys::path::stem(name).drop_front(strlen("libMLIR")),
          llvm::sys::path::stem(orDefault(member->getName())));
      if (files.back().name != path)
        files.push_back(
            {path, llvm::expectedToOptional(member->getMemoryBufferRef())});
      function->file = files.size() - 1;
    }
  }
  return Error::success();
}

void CodeMap::fillGaps() {
  std::ranges::sort(functions, {}, &MachineFunction::address);
  functions.erase(
      std::ranges::unique(functions, {}, &MachineFunction::address).begin(),
      functions.end());
  unsigned file = 0;
  for (MachineFunction &function : functions)
    file = function.file = function.file ? function.file : file;
}

Expected<CodeMap> CodeMap::read(StringRef path) {
  CodeMap map;
  if (Error error =
          object::ObjectFile::createObjectFile(path).moveInto(map.binary))
    return error;
  if (!llvm::isa<object::ELF64LEObjectFile>(map.binary.getBinary()) ||
      map.binary.getBinary()->getArch() != llvm::Triple::x86_64)
    return makeError("it is no ELF file for x86-64");
  map.files.push_back({llvm::sys::path::filename(path).str()});
  map.readSymbols();
  if (map.functions.empty())
    if (Error error = map.readStripped(llvm::sys::path::parent_path(path)))
      return error;
  map.fillGaps();
  return map;
}

SmallVector<unsigned> CodeMap::findPass(StringRef name) const {
  // A pass's `getArgument` is a few bytes with `lea rax, [rip + its flag]`.
  constexpr StringRef kLoadAddress = "\x48\x8d\x05";
  constexpr size_t kLongest = 32, kLength = 7;
  SmallVector<unsigned> found;
  for (const MachineFunction &function : functions) {
    StringRef code = llvm::toStringRef(function.code);
    size_t at =
        code.size() <= kLongest ? code.find(kLoadAddress) : StringRef::npos;
    if (at == StringRef::npos || at + kLength > code.size())
      continue;
    auto distance = int32_t(llvm::support::endian::read32le(
        code.data() + at + kLoadAddress.size()));
    StringRef text =
        llvm::toStringRef(getBytes(function.address + at + kLength + distance));
    if (text.consume_front(name) && text.starts_with(StringRef("", 1)) &&
        !llvm::is_contained(found, function.file))
      found.push_back(function.file);
  }
  return found;
}

/// An object file has zeros where the linker puts addresses.
static bool isSameCode(ArrayRef<uint8_t> linked, StringRef unlinked) {
  constexpr size_t kOneIn = 10;
  if (linked.size() != unlinked.size())
    return false;
  size_t numDifferent = 0;
  for (auto [after, before] : llvm::zip_equal(linked, unlinked.bytes()))
    numDifferent += before && before != after;
  return numDifferent <= linked.size() / kOneIn;
}

void CodeMap::nameFunctions(unsigned file) {
  std::optional<llvm::MemoryBufferRef> buffer = files[file].object;
  std::unique_ptr<object::ObjectFile> unlinked =
      buffer ? orDefault(object::ObjectFile::createObjectFile(*buffer))
             : nullptr;
  if (!unlinked)
    return;
  std::map<std::pair<uint64_t, uint64_t>, std::pair<StringRef, StringRef>>
      inOrder;
  for (object::ELFSymbolRef symbol : unlinked->symbols())
    if (auto section = llvm::expectedToOptional(symbol.getSection());
        section && isFunctionSymbol(symbol)) {
      uint64_t start = orDefault(symbol.getValue());
      inOrder[{(*section)->getIndex(), start}] = {
          orDefault(symbol.getName()),
          orDefault((*section)->getContents()).substr(start, symbol.getSize())};
    }
  auto next = inOrder.begin();
  for (MachineFunction &function : functions) {
    if (function.file != file)
      continue;
    auto same = std::find_if(next, inOrder.end(), [&](const auto &entry) {
      auto [name, code] = entry.second;
      return function.name.empty() ? isSameCode(function.code, code)
                                   : function.name == name;
    });
    if (same == inOrder.end())
      continue;
    function.name = same->second.first;
    next = std::next(same);
  }
}
