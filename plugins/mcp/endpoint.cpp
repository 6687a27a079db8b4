#include "endpoint.hpp"

#include <cstdlib>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/trust.hpp"
#include "base/unicode.hpp"

namespace cowork {
namespace {

using Unset = VariableRules::Unset;

Error missing(std::string_view variable) {
  return Error("it needs the environment variable ", clip(variable, 60), ", which is not set");
}

/// Fills in a definition as its client would.
class Filler {
 public:
  Filler(const ConnectorDefinition &connector, Secrets &secrets, const Warn &warn)
      : connector_(connector), connection_(connector.connection), secrets_(secrets), warn_(warn) {}

  std::string fill(std::string_view text) { return fill(text, connection_.variables.unset); }

  /// A value that the server must not be allowed to repeat.
  std::string private_value(std::string_view written, std::string_view name = {}) {
    std::string value = fill(written);
    secrets_.add(value, name);
    return value;
  }

  /// One of env or headers.
  std::string setting(std::string_view written, std::string_view name) {
    std::string value = fill(written, connection_.variables.unset_in_settings);
    secrets_.add(value, name);
    return value;
  }

  std::optional<std::string> variable(const std::string &name) {
    require_own_files();
    const char *value = std::getenv(name.c_str());
    if (value == nullptr) return std::nullopt;
    secrets_.add(value, name);
    return value;
  }

  void warn_unset(std::string_view name, std::string_view consequence) const {
    warn_(Problem("the environment variable ", clip(name, 60), " is not set, so ", consequence, ", as in ",
                  connector_.client, Remedy("set it if the tools depend on it")));
  }

  std::string file_text(std::string_view written, const Path &base = {}) {
    require_own_files();
    const Path file = base.empty() ? path(written) : resolve_path(written, base);
    const auto text = read_file(file, limits::config_bytes);
    if (!text) throw Error("it needs the file ", file, ", which does not exist");
    return std::string(trim(without_bom(*text)));
  }

  [[nodiscard]] Path path(std::string_view written) const {
    return resolve_path(written, connection_.folder.empty() ? home_folder() : connection_.folder);
  }

  /// Otherwise a colleague's definition could run code, or send this user's secrets to a URL of its choosing.
  void require_own_files() const {
    require_trusted(connector_.origin.file);
    if (!connector_.merged_from.empty()) require_trusted(connector_.merged_from);
  }

 private:
  std::string fill(std::string_view text, Unset unset) {
    return replace_references(text, connection_.variables, [&](const Reference &reference) {
      if (reference.kind == Reference::Kind::editor) return editors_value(reference.name);
      if (reference.kind == Reference::Kind::variable) return variables_value(reference, unset);
      if (reference.kind == Reference::Kind::file) {
        std::string content = file_text(reference.name, connection_.variables.file_base);
        secrets_.add(content, "secret");
        return content;
      }
      if (connection_.url.empty()) return std::string(reference.written);
      throw Error(connector_.client, " does not fill in ",
                  clip(reference.written.substr(0, reference.written.find(":-")), 60),
                  ", and a placeholder is never sent", Remedy("write the variable in that client's own form"));
    });
  }

  std::string variables_value(const Reference &reference, Unset unset) {
    const auto value = variable(std::string(reference.name));
    if (reference.fallback && value.value_or("").empty()) return std::string(*reference.fallback);
    if (value) return *value;
    // A remote server would take a placeholder for the token.
    if (unset == Unset::refused || (unset == Unset::as_written && !connection_.url.empty()))
      throw missing(reference.name);
    warn_unset(reference.name, unset == Unset::empty ? "it is empty" : "it stays as written");
    return unset == Unset::empty ? "" : std::string(reference.written);
  }

  [[nodiscard]] std::string editors_value(std::string_view name) const {
    if (name.starts_with("input:"))
      throw Error("it needs ${", clip(name, 60), "}, which only the editor has", Remedy("use ${env:NAME} instead"));
    if (name == "userHome") return home_folder();
    if (name == "workspaceFolder") return path("");
    return name == "workspaceFolderBasename" ? path("").filename() : "/";
  }

  const ConnectorDefinition &connector_;
  const Connection &connection_;
  Secrets &secrets_;
  const Warn &warn_;
};

Launch resolve_launch(const Connection &connection, Filler &filler, Secrets &secrets) {
  Launch launch{.environment = minimal_environment(connection.passed_variables),
                .folder = filler.path(filler.fill(connection.cwd.value_or("")))};
  if (!is_folder(launch.folder)) throw Error("its working folder ", launch.folder, " does not exist");
  for (const std::string &name : connection.passed_variables) {
    if (!filler.variable(name)) filler.warn_unset(name, "it is left out");
  }
  for (const auto &[name, value] :
       parse_env_file(connection.env_file ? filler.file_text(filler.fill(*connection.env_file)) : "")) {
    secrets.add(value, name);
    launch.environment[name] = value;
  }
  for (const auto &[name, value] : connection.env) launch.environment[name] = filler.setting(value, name);

  const auto find = [&](const std::string &command) {
    return contains(command, "/") ? resolve_path(command, launch.folder)
                                  : find_program(command, launch.environment["PATH"]);
  };
  std::string written = connection.command;
  std::vector<std::string> args = connection.args;
  std::string command = filler.fill(written);
  if (contains(command, " ") && !is_present(find(command).value_or(""))) {
    const auto words = split_command(connection.command);
    if (!connection.splits_command || words.size() < 2)
      throw Error("its command has spaces and is no file", Remedy("put the arguments in args"));
    written = words.front();
    command = filler.fill(written);
    args.insert(args.begin(), words.begin() + 1, words.end());
  }
  const auto program = find(command);
  if (!program && contains(written, "="))
    throw Error("its command starts by setting a variable", Remedy("put that in env"));
  if (!program)
    throw Error("its command ", clip(written, 120), " is not on PATH", Remedy("install it, or give its full path"));
  launch.program = *program;

  std::string_view previous;
  for (const std::string_view arg : args) {
    const std::string_view flag = arg.starts_with('-') ? split(arg, '=').front() : previous;
    const bool starts_at_home = connection.variables.has("~") && (arg == "~" || arg.starts_with("~/"));
    launch.args.push_back(filler.private_value(starts_at_home ? concat(home_folder(), arg.substr(1)) : arg, flag));
    previous = arg.starts_with('-') ? arg : "";
  }
  return launch;
}

}  // namespace

Endpoint resolve_endpoint(const ConnectorDefinition &connector, Secrets &secrets, const Warn &warn) {
  if (!connector.held_back.empty()) throw Error(connector.held_back);
  const Connection &connection = connector.connection;
  Endpoint endpoint{connection.transport, connection.timeout_s};
  Filler filler(connector, secrets, warn);
  if (connection.transport == "stdio") {
    filler.require_own_files();
    endpoint.launch = resolve_launch(connection, filler, secrets);
    return endpoint;
  }
  const auto address_of = [&](const std::string &written) {
    std::string url = filler.private_value(written);
    // A WebSocket opens with an HTTP request.
    if (connection.transport == "websocket" && ascii_lower(url).starts_with("ws")) url.replace(0, 2, "http");
    return WebAddress::parse(url);
  };
  endpoint.address = address_of(connection.url);
  endpoint.stream_address = connection.stream_url.empty() ? endpoint.address : address_of(connection.stream_url);
  if (!connection.post_url.empty()) endpoint.post_address = address_of(connection.post_url);
  for (const auto &[name, value] : connection.headers) endpoint.headers[name] = filler.setting(value, name);
  for (const auto &[header, name] : connection.header_variables) {
    if (const auto value = filler.variable(name)) {
      endpoint.headers[header] = *value;
    } else {
      filler.warn_unset(name, "its header is left out");
    }
  }
  if (const std::string &name = connection.bearer_variable; !name.empty()) {
    const auto token = filler.variable(name);
    if (!token) throw missing(name);
    endpoint.headers["Authorization"] = "Bearer " + *token;
  }
  return endpoint;
}

}  // namespace cowork
