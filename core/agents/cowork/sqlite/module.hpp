#pragma once

#include "../database.hpp"
#include "base/module.hpp"

namespace cowork::cowork_os {

enum class Access : uint8_t { file_alone, own_index, beside_writer };

/// The module exports one of these. The database is in a transaction for as long as it is open.
using OpenDatabase = std::unique_ptr<Database> (*)(const Path &file, Access access);

}  // namespace cowork::cowork_os
