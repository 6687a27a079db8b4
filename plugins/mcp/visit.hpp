#pragma once

#include <functional>

#include "agents/connector.hpp"
#include "fault.hpp"
#include "kit/request.hpp"

namespace cowork {

struct VisitResult {
  std::optional<Fault> fault;
  std::string message;  // the fault, with the server's own words made safe to show
  size_t tools = 0;     // in the last list that was stored
  bool was_listed = false;
};

enum class Stay : uint8_t { once, connected };

/// Connects, stores the tool list, and, if asked to stay, keeps it current until the connection
/// fails or `cancelled`. A failure is stored too.
VisitResult visit_connector(const Request &request, const ConnectorDefinition &connector, Stay stay,
                            const std::function<bool()> &cancelled);

}  // namespace cowork
