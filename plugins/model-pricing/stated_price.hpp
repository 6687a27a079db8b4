#pragma once

#include "price_book.hpp"

namespace cowork {

/// The price that the config gives `model` itself. Its keys outside `prices` are for the default model.
std::optional<Price> stated_price(const Request &request, const std::string &model, const std::string &provider,
                                  bool is_default);

}  // namespace cowork
