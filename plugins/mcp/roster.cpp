#include "roster.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "base/digest.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "import.hpp"
#include "tool_list.hpp"

namespace cowork {
namespace {

/// One of CoWork's servers, less its secrets unless `with_definition`.
Json digest_server(JsonView server, size_t position, bool with_definition) {
  Json digested = Json::object({{"position", position}});
  try {
    if (server["id"].text().empty()) throw Error("it has no id");
    Connector connector;
    connector.define(read_definition(server));
    Json list = server["tools"].is_array() ? summarise_tools(server["tools"]) : Json();
    if (!list.is_null()) list.add("listedAt", server["lastConnectedAt"].integer().value_or(0));
    const std::string name = clip(server["name"].text(), 120);
    digested.add("id", server["id"]);
    digested.add("name", name.empty() ? "unnamed" : name);
    digested.add("enabled", server["enabled"].is_true());
    digested.add("transport", connector.transport);
    digested.add("fingerprint", connector.fingerprint);
    digested.add("list", std::move(list));
    if (with_definition) digested.add("definition", std::move(connector.definition));
  } catch (const Error &error) {
    digested.add("fault", error.what());
  }
  return digested;
}

/// Lets a config table be matched with a disabled connector whose name is not kept.
std::string name_mark(std::string_view name) { return sha256_hex(ascii_lower(clip(name))); }

Json digest_settings(JsonView settings, Depth depth) {
  if (!settings["servers"].is_null() && !settings["servers"].is_array()) throw Error("its servers are no list");
  Json servers = Json::array();
  size_t position = 0;
  for (const JsonView server : settings["servers"].items()) {
    ++position;
    // Not even a disabled connector's name is cached for the card's sake.
    if (depth == Depth::enabled_only && server.is_object() && !server["enabled"].is_true()) {
      servers.push(
          Json::object({{"hidden", Json::array({name_mark(server["id"].text()), name_mark(server["name"].text())})}}));
    } else {
      servers.push(digest_server(server, position, depth == Depth::with_definitions));
    }
  }
  return servers;
}

class RosterReader {
 public:
  RosterReader(const Request &request, Depth depth) : request_(request) {
    roster.knows_coworks = !request.describes_cowork() || !request.profile().empty();
    if (!roster.knows_coworks) request.gap("With no profile, CoWork's connectors are not known.");
    if (request.has_database()) add_coworks(depth);
    add_imported();
    for (const JsonMember server : request.config()["servers"].members()) {
      try {
        add_configured(server);
      } catch (const Error &error) {
        skip(concat(request.config_file(), ": connector \"", server.key, "\": ", error.what()));
      }
    }
    if (roster.connectors.size() > limits::connectors)
      throw Error("there are more than the limit of ", limits::connectors, " connectors; remove some");
    if (skipped_ > 0) request.gap(concat("Connector entries or files that could not be used: ", skipped_, '.'));
  }

  Roster roster;

 private:
  void skip(const std::string &problem) {
    request_.warn(problem);
    ++skipped_;
  }

  void add_coworks(Depth depth) {
    const auto digest = [&](JsonView settings) { return digest_settings(settings, depth); };
    Setting setting = depth == Depth::with_definitions
                          ? unsealed_setting(request_.profile(), "mcp")
                          : derived_setting(request_.profile(), "mcp",
                                            depth == Depth::enabled_only ? "connectors" : "all connectors", digest);
    if (!setting.readable()) {
      roster.knows_coworks = false;
      request_.report_unreadable(setting, "its connectors are not known.", "describe them under [plugins.mcp.servers]");
      return;
    }
    if (depth == Depth::with_definitions) setting.value = digest(setting.value);
    const Path database = Database::file_in(request_.profile());
    for (const JsonView server : setting.value.items()) {
      for (const std::string &mark : server["hidden"].strings()) hidden_.insert(mark);
      if (server["hidden"].exists()) continue;
      if (server["fault"].exists()) {
        skip(concat(database, ": connector number ", compact_json(server["position"]), ": ", server["fault"].text(),
                    "; add it again in CoWork"));
        continue;
      }
      roster.connectors.push_back({.id = server["id"].string(),
                                   .name = server["name"].string(),
                                   .origin = "CoWork",
                                   .defined_in = database,
                                   .enabled = server["enabled"].is_true(),
                                   .definition = server["definition"],
                                   .fingerprint = server["fingerprint"].string(),
                                   .transport = server["transport"].string(),
                                   .given_list = server["list"]});
    }
  }

  void add_imported() {
    const auto files = imported_files(request_);
    for (const Path &file : files) request_.depends_on(file.native());
    if (files.empty()) return;
    for (Connector &connector : import_connectors(files, [&](const std::string &problem) { skip(problem); })) {
      if (roster.connectors.size() > limits::connectors) return;
      // People keep one server in several clients. Another of the same name is another connector.
      const auto is_twin = [&](const Connector &other) {
        return other.name == connector.name && other.fingerprint == connector.fingerprint &&
               other.enabled == connector.enabled && !other.filter.only && other.filter.hidden.empty();
      };
      if (std::ranges::any_of(roster.connectors, is_twin)) continue;
      const std::string written = connector.id;
      for (int n = 2; std::ranges::count(roster.connectors, connector.id, &Connector::id) > 0; ++n)
        connector.id = concat(written, '-', n);
      roster.connectors.push_back(std::move(connector));
    }
  }

  /// A table with the id or name of earlier connectors changes those.
  void add_configured(const JsonMember &server) {
    if (clip(server.key).empty()) throw Error("it has no name");

    const Json definition = read_definition(server.value);

    std::vector<std::string> names;
    bool matched = false;
    for (Connector &connector : roster.connectors) {
      names.push_back(connector.name);
      if (!connector.answers_to(clip(server.key))) continue;
      matched = true;
      apply_table(server.value, definition, connector);
    }
    if (matched || hidden_.contains(name_mark(server.key))) return;
    if (definition["transport"].text() != "none" || server.value["tools_file"].exists()) {
      Connector connector{.id = std::string(server.key), .name = clip(server.key, 120)};
      apply_table(server.value, definition, connector);
      roster.connectors.push_back(std::move(connector));
    } else if (const std::string nearest = nearest_name(server.key, names); !nearest.empty()) {
      throw Error("there is none of that name to change; did you mean \"", nearest, "\"?");
    } else if (server.value["enabled"].is_false()) {
      request_.warn(concat(request_.config_file(), ": there is no connector \"", server.key,
                           "\" to switch off; see `cowork-host connectors list`"));
    } else {
      throw Error("it needs a command, a url or a tools_file");
    }
  }

  void apply_table(JsonView table, Json definition, Connector &connector) const {
    if (connector.origin.empty() || definition["transport"].text() != "none") {
      connector.origin = "config";
      connector.defined_in = request_.config_file();
      connector.given_list = nullptr;
      definition.add("folder", request_.config_file().parent_path());
      definition.add("variables", "${}");
      connector.define(std::move(definition));
    }
    // The config can switch off what its own client has on, never the other way round.
    if (table["enabled"].is_false()) connector.enabled = false;
    if (table["timeout_s"].exists() && connector.definition.is_object())
      connector.definition.set("timeout_s", table["timeout_s"]);
    if (table["tools_file"].exists() && connector.enabled)
      connector.given_list = read_tools_file(request_.config_path(table["tools_file"].text()));
  }

  [[nodiscard]] Json read_tools_file(const Path &file) const {
    request_.depends_on(file.native());
    const auto saved = read_json_file(file, limits::import_bytes, JsonSyntax::with_comments);
    struct stat status{};
    if (!saved || stat(file.c_str(), &status) != 0) throw Error(file, ": no such file; check its tools_file");
    const JsonView result = (*saved)["result"].exists() ? (*saved)["result"] : JsonView(*saved);
    const JsonView tools = result.is_array() ? result : result["tools"];
    if (!tools.is_array()) throw Error(file, ": it has no \"tools\" list; save a tools/list result there");
    if (result["nextCursor"].is_string())
      throw Error(file, ": it is only the first page of a list; join the pages and remove nextCursor");
    Json list = at_place(file.native(), [&] { return summarise_tools(tools); });
    list.add("listedAt", status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1'000'000);
    return list;
  }

  const Request &request_;
  std::set<std::string> hidden_;
  size_t skipped_ = 0;
};

}  // namespace

Roster read_roster(const Request &request, Depth depth) { return RosterReader(request, depth).roster; }

std::vector<Path> imported_files(const Request &request) {
  std::vector<Path> files;
  for (const std::string &written : request.config()["import"].strings()) files.push_back(request.config_path(written));
  return files;
}

}  // namespace cowork
