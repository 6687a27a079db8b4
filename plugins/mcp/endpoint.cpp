#include "endpoint.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/trust.hpp"
#include "base/unicode.hpp"

namespace cowork {
namespace {

size_t name_length(std::string_view text) {
  if (text.empty() || std::isdigit(static_cast<unsigned char>(text.front())) != 0) return 0;
  return static_cast<size_t>(
      std::ranges::find_if(text, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }) - text.begin());
}

class Variables {
 public:
  Variables(const ConnectorDefinition &connector, Secrets &secrets)
      : connector_(connector),
        style_(connector.connection.variables),
        folder_(connector.connection.folder),
        secrets_(secrets) {}

  std::string expand(std::string_view text) {
    std::string result;
    while (!text.empty()) {
      const bool dollar = style_.starts_with('$') && text.starts_with("${");
      const bool bare = style_ == "{}" && (text.starts_with("{env:") || text.starts_with("{file:"));
      const size_t close = dollar || bare ? text.find('}') : std::string_view::npos;
      const size_t plain = style_ == "$" && text.starts_with('$') ? name_length(text.substr(1)) : 0;
      if (close != std::string_view::npos) {
        result += value_of(text.substr(0, close).substr(dollar ? 2 : 1));
        text.remove_prefix(close + 1);
      } else if (plain > 0) {
        result += variable(text.substr(1, plain));
        text.remove_prefix(plain + 1);
      } else {
        result += text.front();
        text.remove_prefix(1);
      }
    }
    return result;
  }

  /// Expands a value that the server must not be allowed to repeat.
  std::string private_value(std::string_view written, std::string_view name = {}) {
    std::string value = expand(written);
    secrets_.add(value, name);
    return value;
  }

  std::string variable(std::string_view name, std::optional<std::string_view> fallback = {}) {
    require_own_file();
    const std::string value = environment_variable(std::string(name));
    if (std::getenv(std::string(name).c_str()) == nullptr && !fallback)
      throw Error("it needs the environment variable ", clip(name, 60), ", which is not set");
    secrets_.add(value, name);
    return value.empty() ? std::string(fallback.value_or("")) : value;
  }

  std::string file_text(std::string_view written) {
    require_own_file();
    const Path file = path(written);
    const auto text = read_file(file, limits::config_bytes);
    if (!text) throw Error("it needs the file ", file, ", which does not exist");
    return std::string(trim(without_bom(*text)));
  }

  [[nodiscard]] Path path(std::string_view written) const {
    return resolve_path(written, folder_.empty() ? home_folder() : folder_);
  }

 private:
  /// Otherwise a colleague's definition could send this user's secrets to a URL of its choosing.
  void require_own_file() const { require_trusted(connector_.origin.file); }

  std::string value_of(std::string_view reference) {
    if (reference == "userHome") return home_folder();
    if (reference == "workspaceFolder") return folder_;
    if (reference == "workspaceFolderBasename") return folder_.filename();
    if (is_one_of(reference, {"pathSeparator", "/"})) return "/";
    if (reference.starts_with("input:")) {
      throw Error("it needs ${", clip(reference, 60), "}, which only the editor has",
                  Remedy("use ${env:NAME} instead"));
    }
    if (reference.starts_with("file:")) {
      std::string text = file_text(reference.substr(5));
      secrets_.add(text, "secret");
      return text;
    }
    if (reference.starts_with("env:")) reference.remove_prefix(4);
    const size_t mark = reference.find(":-");
    return mark == std::string_view::npos ? variable(reference)
                                          : variable(reference.substr(0, mark), reference.substr(mark + 2));
  }

  const ConnectorDefinition &connector_;
  std::string_view style_;
  Path folder_;
  Secrets &secrets_;
};

void add_env_file(std::string_view text, Environment &environment, Secrets &secrets) {
  for (std::string_view line : split(text, '\n')) {
    line = trim(line.starts_with("export ") ? line.substr(7) : line);
    const size_t equals = line.find('=');
    if (line.starts_with('#') || equals == std::string_view::npos) continue;
    std::string_view value = trim(line.substr(equals + 1));
    if (value.size() >= 2 && value.front() == value.back() && contains("\"'", value.substr(0, 1)))
      value = value.substr(1, value.size() - 2);
    const std::string name(trim(line.substr(0, equals)));
    secrets.add(value, name);
    environment[name] = value;
  }
}

Launch resolve_launch(const Connection &connection, Variables &variables, Secrets &secrets) {
  Launch launch{.environment = minimal_environment(connection.passed_variables),
                .folder = variables.path(variables.expand(connection.cwd.value_or("")))};
  if (!is_folder(launch.folder)) throw Error("its working folder ", launch.folder, " does not exist");
  for (const std::string &name : connection.passed_variables) secrets.add(environment_variable(name), name);
  if (connection.env_file)
    add_env_file(variables.file_text(variables.expand(*connection.env_file)), launch.environment, secrets);
  for (const auto &[name, value] : connection.env) launch.environment[name] = variables.private_value(value, name);
  std::string_view previous;
  for (const std::string_view arg : connection.args) {
    const std::string_view flag = arg.starts_with('-') ? split(arg, '=').front() : previous;
    launch.args.push_back(variables.private_value(arg, flag));
    previous = arg.starts_with('-') ? arg : "";
  }

  const std::string command = variables.expand(connection.command);
  const auto program =
      contains(command, "/") ? resolve_path(command, launch.folder) : find_program(command, launch.environment["PATH"]);
  if (contains(command, " ") && !(program && is_present(*program)))
    throw Error("its command has spaces and is no file", Remedy("put the arguments in args"));
  if (!program) throw Error("its command ", command, " is not on PATH", Remedy("install it, or give its full path"));
  launch.program = *program;
  return launch;
}

}  // namespace

Endpoint resolve_endpoint(const ConnectorDefinition &connector, Secrets &secrets) {
  if (!connector.held_back.empty()) throw Error(connector.held_back);
  const Connection &connection = connector.connection;
  Endpoint endpoint{connection.transport, connection.timeout_s};
  Variables variables(connector, secrets);
  if (connection.transport == "stdio") {
    require_trusted(connector.origin.file);
    endpoint.launch = resolve_launch(connection, variables, secrets);
    return endpoint;
  }
  endpoint.address = WebAddress::parse(variables.private_value(connection.url));
  for (const auto &[name, value] : connection.headers) endpoint.headers[name] = variables.private_value(value, name);
  for (const auto &[name, variable] : connection.header_variables)
    endpoint.headers[name] = variables.variable(variable);
  if (!connection.bearer_variable.empty())
    endpoint.headers["Authorization"] = "Bearer " + variables.variable(connection.bearer_variable);
  return endpoint;
}

}  // namespace cowork
