#pragma once

#include "http/module.hpp"

namespace cowork {

FetchedCard fetch_card(const std::string &url);

}  // namespace cowork
