// The sanitizers' settings for every target.

/// Packaged LLVM is not instrumented, and so never undoes the poisoning that
/// its headers do in our code, nor keeps up the annotations of containers.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:detect_container_overflow=0:"
         "quarantine_size_mb=32:malloc_context_size=8";
}
