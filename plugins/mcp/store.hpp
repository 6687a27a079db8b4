#pragma once

#include "agents/connector.hpp"
#include "base/presence.hpp"
#include "fault.hpp"
#include "kit/request.hpp"

namespace cowork {

/// What we remember of one connector: its last good list, its last failure, and whether a watcher
/// is connected. Each is a file of its own, so recording a failure can never lose a list.
class ConnectorStore {
 public:
  ConnectorStore(const Request &request, const ConnectorDefinition &connector);

  struct Listing {
    std::optional<ToolList> list;  // the newer of ours and the given one
    std::string_view source;       // live, cached or none
  };
  [[nodiscard]] Listing listing() const;
  /// The same with its descriptions, where they are known. Empty if there is none.
  [[nodiscard]] ToolList described_list() const;

  struct LastFailure {
    bool needs_authorization;
    std::string reason;
    int64_t at_ms;
  };
  /// Nothing if the last attempt did not fail.
  [[nodiscard]] std::optional<LastFailure> last_failure() const;

  void save_list(const ToolList &list) const;
  void save_failure(const Fault &fault) const;
  /// The stored list counts as live while this is held.
  [[nodiscard]] Presence mark_live() const;

 private:
  [[nodiscard]] Json read(const std::string &name) const;

  const Request &request_;
  const ConnectorDefinition &connector_;
  StateFolder state_;
  std::string stem_;
};

}  // namespace cowork
