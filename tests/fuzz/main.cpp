#include <cstdint>

#include "base/environment.hpp"
#include "fuzz/parsers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const std::string parser = cowork::environment_variable("COWORK_FUZZ_PARSER");
  cowork::test::run_parser(parser, {reinterpret_cast<const char *>(data), size});
  return 0;
}
