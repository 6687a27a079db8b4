#pragma once

#include "base/presence.hpp"
#include "connector.hpp"
#include "fault.hpp"
#include "profile/request.hpp"

namespace cowork {

/// What we remember of one connector: its last good list, its last failure, and whether a watcher
/// is connected. Each is a file of its own, so recording a failure can never lose a list.
class ConnectorStore {
 public:
  ConnectorStore(const Request &request, const Connector &connector);

  struct Known {
    Json list;                // the newer of ours and the given one; null if there is none
    std::string_view source;  // live, cached or none
  };
  [[nodiscard]] Known known() const;
  /// {needsAuthorization, reason, at}, or null if the last attempt did not fail.
  [[nodiscard]] Json last_failure() const;

  void save_list(Json list) const;
  void save_failure(const Fault &fault) const;
  /// The stored list counts as live while this is held.
  [[nodiscard]] Presence mark_live() const;

 private:
  [[nodiscard]] Json read(const std::string &name) const;

  const Request &request_;
  const Connector &connector_;
  StateFolder state_;
  std::string stem_;
};

}  // namespace cowork
