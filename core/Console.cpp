#include "core/Console.h"

#include "core/system/LogText.h"

using llvm::raw_ostream;

namespace {
class ConsoleStream : public raw_ostream {
public:
  explicit ConsoleStream(raw_ostream &target)
      : raw_ostream(/*unbuffered=*/true), target(target) {}

  bool has_colors() const override { return target.has_colors(); }
  raw_ostream &changeColor(Colors color, bool bold, bool background) override {
    emit(pending.size());
    target.changeColor(color, bold, background);
    return *this;
  }
  raw_ostream &resetColor() override {
    emit(pending.size());
    target.resetColor();
    return *this;
  }

private:
  void write_impl(const char *data, size_t size) override {
    pending.append(data, size);
    if (std::string_view(data, size).find('\n') != std::string_view::npos)
      emit(pending.rfind('\n') + 1);
  }
  uint64_t current_pos() const override { return target.tell(); }

  void emit(size_t size) {
    if (&target != &llvm::outs())
      llvm::outs().flush();
    target << forall::toLogText({pending.data(), size});
    pending.erase(0, size);
  }

  raw_ostream &target;
  /// The start of a line.
  std::string pending;
};
} // namespace

raw_ostream &forall::consoleOut() {
  static ConsoleStream stream(llvm::outs());
  return stream;
}

raw_ostream &forall::consoleErr() {
  static ConsoleStream stream(llvm::errs());
  return stream;
}
