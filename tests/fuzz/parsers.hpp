#pragma once

#include <string_view>

namespace cowork::test {

/// Gives `input` to the parser with that folder name in fuzz/corpus. False if it refused the input
/// with an Error; anything else that it throws is a fault, and so is a broken invariant.
bool run_parser(std::string_view parser, std::string_view input);

}  // namespace cowork::test
