#pragma once

#include "agents/agent.hpp"
#include "database.hpp"
#include "installation.hpp"
#include "settings.hpp"

// The longer answers of CoWork's Agent, a file each. A profile with no database has no Settings.
namespace cowork::cowork_os {

/// `release` is empty if it is not known.
Known<std::vector<BuiltInTool>> read_tools(const std::optional<Settings> &settings, std::string_view release);
Known<std::vector<Skill>> read_pack_skills(const Path &profile, const Installation &installation,
                                           const std::optional<Settings> &settings, const Watch &watch);
Known<std::vector<ConnectorDefinition>> read_connectors(const Settings &settings, const Installation &installation,
                                                        ConnectorDetail detail);
/// A server's entry as CoWork itself would start or reach it.
Connection connection_for(JsonView server, const Installation &installation);
Known<ModelChoice> read_model_choice(const Settings &settings, std::string_view release);
Ledger read_ledger(const Path &profile, int64_t since_ms);
/// Each one's folder, by its id.
std::map<std::string, std::string, std::less<>> read_workspaces(Database &database);
std::vector<Task> read_history(const Path &profile, const HistoryQuery &query);
std::vector<ModelUse> read_models_used(const Path &profile, size_t count);

}  // namespace cowork::cowork_os
