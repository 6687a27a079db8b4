#include "session.hpp"

#include <algorithm>
#include <set>

#include "base/json_write.hpp"
#include "base/text.hpp"
#include "fault.hpp"
#include "header_marks.hpp"

namespace cowork {
namespace {

constexpr int method_not_found = -32601;
constexpr int invalid_params = -32602;
constexpr int unsupported_version = -32022;
constexpr std::array<std::string_view, 4> handshake_versions = {"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};

int64_t error_code(JsonView reply) { return reply["error"]["code"].integer().value_or(0); }

JsonView offered_versions(JsonView reply) {
  return error_code(reply) == unsupported_version ? reply["error"]["data"]["supported"]
                                                  : reply["result"]["supportedVersions"];
}

/// Whether the answer to server/discover rules out the handshake.
bool means_stateless(JsonView reply) {
  const JsonView offered = offered_versions(reply);
  if (offered.lists(stateless_version)) return true;
  if (std::ranges::any_of(handshake_versions, [&](auto version) { return offered.lists(version); })) return false;
  return offered.size() > 0 || (error_code(reply) >= unsupported_version && error_code(reply) <= -32020);
}

Fault refusal(std::string_view method, JsonView reply) {
  std::string how = concat("error ", error_code(reply));
  if (error_code(reply) == 0)
    how =
        reply["httpStatus"].exists() ? "HTTP " + compact_json(reply["httpStatus"]) + " and no MCP reply" : "no result";
  return Fault(concat("it answered ", method, " with ", how), Fault::Kind::failed, reply["error"]["message"].string());
}

/// Such a transport has no headers, and no sign that a request was ignored.
bool is_one_stream(const Endpoint &endpoint) { return is_one_of(endpoint.transport, {"stdio", "websocket"}); }

Json client_info() { return Json::object({{"name", "cowork-host"}, {"version", COWORK_HOST_VERSION}}); }

}  // namespace

Session::Session(Endpoint endpoint, std::function<bool()> cancelled)
    : endpoint_(std::move(endpoint)), cancelled_(std::move(cancelled)), deadline_(deadline_in(endpoint_.timeout_s)) {}

void Session::connect() {
  if (is_one_stream(endpoint_)) {
    const auto new_stream = endpoint_.transport == "stdio" ? stdio_transport : remote_transports().websocket;
    try {
      transport_ = new_stream(endpoint_);
      open();
    } catch (const Fault &fault) {
      // Some servers exit at any first message but the handshake.
      if (fault.kind != Fault::Kind::ended) throw;
      open_with_handshake(new_stream(endpoint_));
    }
    return;
  }
  // Either HTTP transport is often labelled as the other.
  const auto open_streamable = [&] {
    transport_ = remote_transports().streamable_http(endpoint_);
    return open();
  };
  const bool sse_first = endpoint_.transport == "sse";
  Json refused = sse_first ? Json() : open_streamable();
  if (!sse_first && refused.is_null()) return;
  try {
    open_with_handshake(remote_transports().sse(endpoint_));
  } catch (const Fault &fault) {
    if (fault.kind != Fault::Kind::no_such_transport) throw;
    if (sse_first) refused = open_streamable();
    if (refused.is_null()) return;
    // It has neither, and its own reason for refusing the handshake says more.
    if (error_code(refused) == 0) throw;
    throw refusal("initialize", refused);
  }
}

void Session::open_with_handshake(std::unique_ptr<Transport> transport) {
  transport_ = std::move(transport);
  accept_handshake(await_reply(send_handshake()));
}

Json Session::open() {
  stateless_ = true;
  transport_->use_version(stateless_version);
  probe_id_ = send_request("server/discover", Json::object());
  // Silence means a server that ignores the probe, or a slow start. The handshake settles which.
  const Deadline patience =
      is_one_stream(endpoint_) ? std::min(deadline_, deadline_in(std::min(1.0, endpoint_.timeout_s / 2))) : deadline_;
  while (late_probe_reply_.is_null() && Clock::now() < patience) next_reply(patience);
  if (!means_stateless(late_probe_reply_)) {
    Json reply = await_reply(send_handshake());
    const int64_t status = reply["httpStatus"].integer().value_or(0);
    // A server that was slow to start may refuse the handshake before it answers the probe.
    const bool wants_stateless =
        error_code(reply) == unsupported_version && offered_versions(reply).lists(stateless_version);
    if (!wants_stateless && (status == 400 || status == 404 || status == 405)) return reply;
    if (reply["result"].exists() || (!wants_stateless && !means_stateless(late_probe_reply_))) {
      accept_handshake(reply);
      return {};
    }
    if (!means_stateless(late_probe_reply_)) late_probe_reply_ = std::move(reply);
  }
  open_stateless(std::move(late_probe_reply_));
  return {};
}

void Session::open_stateless(Json discovered) {
  stateless_ = true;
  transport_->use_version(stateless_version);
  if (offered_versions(discovered).size() > 0 && !offered_versions(discovered).lists(stateless_version)) {
    throw Fault("it speaks no MCP revision that we do; upgrade cowork-host", Fault::Kind::failed,
                join(offered_versions(discovered).strings(), ", "));
  }
  if (error_code(discovered) == unsupported_version) discovered = call("server/discover", Json::object());
  if (!discovered["result"].exists()) throw refusal("server/discover", discovered);
  capabilities_ = discovered["result"]["capabilities"];
}

int64_t Session::send_handshake() {
  stateless_ = false;
  transport_->use_version("");
  return send_request("initialize", Json::object({{"protocolVersion", handshake_versions.front()},
                                                  {"capabilities", Json::object()},
                                                  {"clientInfo", client_info()}}));
}

void Session::accept_handshake(const Json &reply) {
  if (!reply["result"].exists()) throw refusal("initialize", reply);
  const std::string version = reply["result"]["protocolVersion"].string();
  if (std::ranges::count(handshake_versions, version) == 0) {
    throw Fault("it speaks no MCP revision that we do; upgrade cowork-host", Fault::Kind::failed, version);
  }
  capabilities_ = reply["result"]["capabilities"];
  transport_->use_version(version);
  transport_->send(Json::object({{"jsonrpc", "2.0"}, {"method", "notifications/initialized"}}));
}

int64_t Session::send_request(std::string_view method, Json params) {
  if (stateless_) {
    params.add("_meta", Json::object({{"io.modelcontextprotocol/protocolVersion", stateless_version},
                                      {"io.modelcontextprotocol/clientCapabilities", Json::object()},
                                      {"io.modelcontextprotocol/clientInfo", client_info()}}));
  }
  transport_->send(
      Json::object({{"jsonrpc", "2.0"}, {"id", ++last_id_}, {"method", method}, {"params", std::move(params)}}));
  return last_id_;
}

Json Session::call(std::string_view method, const Json &params) {
  Json reply = await_reply(send_request(method, params));
  const bool session_lost = !stateless_ && reply["httpStatus"].integer() == 404;
  if (session_lost) accept_handshake(await_reply(send_handshake()));
  return session_lost || reply["cut"].is_true() ? await_reply(send_request(method, params)) : std::move(reply);
}

Json Session::await_reply(int64_t id) {
  while (Clock::now() < deadline_) {
    if (Json reply = next_reply(deadline_); reply["id"].integer() == id) return reply;
  }
  throw Fault(concat("it did not answer within ", number_text(endpoint_.timeout_s),
                     " s; if it needs longer, set its timeout_s"),
              Fault::Kind::failed, transport_->own_words());
}

/// Handles at most one message, and returns it if it is a reply that somebody may be waiting for.
Json Session::next_reply(Deadline until) {
  if (cancelled_()) throw Fault("it was stopped");
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(until - Clock::now());
  Json message = transport_->receive(std::clamp(left, 0ms, 50ms));
  // Each side numbers its own requests, so the method decides, not the id.
  if (message["method"].exists()) {
    serve(message);
  } else if (probe_id_ && message["id"].integer() == probe_id_) {
    late_probe_reply_ = std::move(message);
  } else if (subscription_id_ && message["id"].integer() == subscription_id_) {
    // A refusal leaves us with polling; any other end means that the server is going away.
    if (error_code(message) == 0 && !message["httpStatus"].exists()) throw Fault("it ended the subscription");
  } else {
    return message;
  }
  return {};
}

void Session::serve(JsonView message) {
  const std::string_view method = message["method"].text();
  if (is_one_of(method, {"notifications/tools/list_changed", "notifications/subscriptions/acknowledged"}))
    changed_ = true;
  if (method == "notifications/cancelled" && subscription_id_ &&
      message["params"]["requestId"].integer() == subscription_id_) {
    throw Fault("it ended the subscription");
  }
  if (message["id"].is_null()) return;
  Json answer = Json::object({{"jsonrpc", "2.0"}, {"id", message["id"]}});
  if (method == "ping") {
    answer.add("result", Json::object());
  } else {
    answer.add("error", Json::object({{"code", method_not_found}, {"message", "Method not found"}}));
  }
  transport_->send(answer);
}

Session::Listing Session::list_tools() {
  changed_ = false;
  Listing listing;
  std::set<std::string> cursors;
  Json params = Json::object();
  for (size_t page = 1; capabilities_["tools"].is_object(); ++page) {
    if (page > limits::connector_pages)
      throw Fault(concat("its list has more than the limit of ", limits::connector_pages, " pages"));
    const Json reply = call("tools/list", params);
    if (page == 1 && error_code(reply) == method_not_found) break;
    if (error_code(reply) == invalid_params && params["cursor"].exists() && page == cursors.size() + 1) {
      // The list changed under the cursor. Start over, once.
      listing = {};
      cursors.clear();
      params = Json::object();
      continue;
    }
    const JsonView result = reply["result"];
    if (!result["tools"].is_array() || result["resultType"].text_or("complete") != "complete")
      throw refusal("tools/list", reply);
    for (const JsonView tool : result["tools"].items()) {
      if (stateless_ && !is_one_stream(endpoint_) && !has_sound_header_marks(tool)) {
        listing.warnings.push_back(
            concat("its tool ", tool["name"].text(), " has a malformed x-mcp-header, so clients must drop it"));
      } else {
        listing.tools.add(tool);
      }
    }
    if (!result["nextCursor"].is_string()) break;
    if (!cursors.insert(result["nextCursor"].string()).second) {
      listing.warnings.emplace_back("it repeats a page cursor, so its list was taken to end there");
      break;
    }
    params.set("cursor", result["nextCursor"]);
  }
  return listing;
}

void Session::subscribe() {
  if (!stateless_) {
    transport_->open_notice_channel();
  } else if (capabilities_["tools"]["listChanged"].is_true()) {
    subscription_id_ = send_request("subscriptions/listen",
                                    Json::object({{"notifications", Json::object({{"toolsListChanged", true}})}}));
  }
}

void Session::wait_for_change(Deadline not_before, Deadline until) {
  transport_->renew_allowance();
  while (Clock::now() < (changed_ ? not_before : until)) next_reply(until);
  deadline_ = deadline_in(endpoint_.timeout_s);
}

}  // namespace cowork
