#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cowork {

/// One name for a seller, however an agent, LiteLLM or models.dev spell it.
std::string seller_of(std::string_view provider);

/// "openai" of "openai/gpt-5" or "openai:gpt-5". It need not be a provider.
std::string_view provider_prefix(std::string_view id);

/// The spellings under which `seller` may list this very model, the exact one first. None is a
/// prefix or a relative: those cost up to 300 times as much.
std::vector<std::string> spellings_of(std::string_view seller, std::string_view id);

}  // namespace cowork
