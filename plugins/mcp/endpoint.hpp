#pragma once

#include "agents/connector.hpp"
#include "base/subprocess.hpp"
#include "net/web_address.hpp"
#include "secrets.hpp"

namespace cowork {

/// A definition with its variables filled in: all that connecting needs.
struct Endpoint {
  std::string transport;
  double timeout_s = 0;
  Launch launch;
  WebAddress address;
  /// For HTTP+SSE: where the stream is, and where messages go if the stream does not say.
  WebAddress stream_address;
  std::optional<WebAddress> post_address;
  std::map<std::string, std::string> headers;
};

using Warn = std::function<void(const Problem &)>;

/// Throws rather than send a placeholder to a remote server, and at a definition in a file that
/// others can change. Adds what must stay private to `secrets`.
Endpoint resolve_endpoint(const ConnectorDefinition &connector, Secrets &secrets, const Warn &warn);

}  // namespace cowork
