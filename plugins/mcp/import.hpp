#pragma once

#include <functional>

#include "connector.hpp"

namespace cowork {

/// The connectors in other clients' config files. A bad file or entry goes to `skipped`, with the
/// place and the cause, and costs only itself.
std::vector<Connector> import_connectors(const std::vector<Path> &files,
                                         const std::function<void(const std::string &)> &skipped);

/// Client names and their usual files in the user's home folder.
std::vector<std::pair<std::string, Path>> usual_client_files();

}  // namespace cowork
