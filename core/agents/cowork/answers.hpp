#pragma once

#include "agents/agent.hpp"

// The longer answers of CoWork's Agent, a file each. `profile` has a database.
namespace cowork::cowork_os {

/// `release` is empty if it is not known.
std::vector<BuiltInTool> built_in_tools(std::string_view release);
Known<std::vector<ConnectorDefinition>> read_connectors(const Path &profile, ConnectorDetail detail);
Known<ModelChoice> read_model_choice(const Path &profile, std::string_view release);
std::vector<Task> read_history(const Path &profile, const HistoryQuery &query);
std::vector<ModelUse> read_models_used(const Path &profile, size_t count);

}  // namespace cowork::cowork_os
