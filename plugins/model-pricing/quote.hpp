#pragma once

#include "price_book.hpp"

namespace cowork {

/// The price of `model` for this agent, by its settings, the config and the catalogs. With no
/// `model`, that of the default one. With no `provider`, the one that is set to it.
Price quote_price(const Request &request, std::string model = {}, std::string provider = {});

/// What `model` costs by the token, however the user pays today. With no `provider`, from its maker.
Price list_price(const Request &request, const std::string &model, const std::string &provider);

}  // namespace cowork
