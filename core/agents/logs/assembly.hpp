#pragma once

#include <span>

#include "event.hpp"

namespace cowork::logs {

struct LogFile {
  const Extract *extract;
  std::string_view project;  // for events that name none
};

/// Joins the events of all files. A fork or a subagent copies lines into another file, so each prompt and request is
/// known by its id.
Ledger assemble(std::span<const LogFile> files, int64_t now_ms);

}  // namespace cowork::logs
