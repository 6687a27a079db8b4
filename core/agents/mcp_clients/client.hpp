#pragma once

#include <set>

#include "dialects.hpp"

namespace cowork::mcp_clients {

/// All that was imported for one client, and how its files bear on each other.
class Client {
 public:
  void add(const ClientFile &file);
  /// Its address must not change afterwards.
  void add(const Server &server);

  /// The namesakes below it must be merged already.
  void merge_with_namesake(Server &server) const;
  /// A server that several projects share shows all that it can do in any of them.
  void apply_switches(Server &server, std::vector<Report> &reports) const;
  [[nodiscard]] bool is_replaced(const Server &server) const;

 private:
  [[nodiscard]] std::vector<const Server *> namesakes_in(const Path &project, const Server &server) const;
  [[nodiscard]] std::vector<Path> projects_of(const Server &server) const;
  void apply_switches_in(const Path &project, Server &server, std::vector<Report> &reports) const;

  Files files_;
  std::set<Path> projects_;  // those whose own files were imported; an empty path stands for any other
  std::map<std::pair<std::string_view, Path>, std::vector<const Server *>> servers_;  // by name and project
};

}  // namespace cowork::mcp_clients
