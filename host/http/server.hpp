#pragma once

#include "http/module.hpp"

namespace cowork {

std::unique_ptr<CardServer> open_server(const ListenAddress &address, StateFolder state);

}  // namespace cowork
