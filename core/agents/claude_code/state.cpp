#include "base/files.hpp"
#include "base/unicode.hpp"
#include "claude_code.hpp"
#include "setup/cache.hpp"

namespace cowork::claude_code {
namespace {

using Keys = std::span<const std::string_view>;

class Wanted {
 public:
  explicit Wanted(const coding::Surroundings &around) : around_(around) {}

  /// What the member at `keys` is to us; empty if nothing.
  [[nodiscard]] std::string_view role_of(Keys keys) const {
    if (keys.size() == 1 && is_one_of(keys[0], {"mcpServers", "primaryApiKey", "oauthAccount"})) return keys[0];
    if (keys.size() == 2 && keys[0] == "customApiKeyResponses" && keys[1] == "rejected") return keys[1];
    if (keys.size() != 3 || keys[0] != "projects") return {};
    if (keys[1] != around_.root.native()) return keys[2] == "hasTrustDialogAccepted" ? "parent" : "";
    return is_one_of(keys[2], {"hasTrustDialogAccepted", "mcpServers", "disabledMcpServers", "disabledMcpjsonServers"})
               ? "project"
               : "";
  }

  [[nodiscard]] bool leads_to_one(Keys keys) const {
    if (keys.size() == 1) return is_one_of(keys[0], {"projects", "customApiKeyResponses"});
    return keys.size() == 2 && keys[0] == "projects" && keys[1].starts_with('/') && lies_in(around_.root, keys[1]);
  }

 private:
  const coding::Surroundings &around_;
};

/// Each wanted member as [role, key, start, end]. The end is where the next key starts.
Json spans_in(std::string_view bytes, const Wanted &wanted) {
  const size_t bom = bytes.size() - without_bom(bytes).size();
  Json spans = Json::array();
  Json open;
  const auto close_at = [&](size_t end) {
    if (open.is_null()) return;
    open.push(end);
    spans.push(std::exchange(open, {}));
  };
  parse_json(bytes, {.syntax = JsonSyntax::foreign,
                     .wants = [&](Keys keys) { return wanted.leads_to_one(keys); },
                     .on_key =
                         [&](Keys keys, size_t offset) {
                           close_at(bom + offset);
                           if (const auto role = wanted.role_of(keys); !role.empty())
                             open = Json::array({role, keys.back(), bom + offset});
                         }});
  close_at(bytes.size());
  return spans;
}

Json value_in(const Descriptor &file, JsonView span, const Path &path) {
  const int64_t start = span.at(2).integer().value_or(0);
  lseek(file.get(), start, SEEK_SET);
  const std::string bytes =
      read_up_to(file.get(), static_cast<size_t>(span.at(3).integer().value_or(0) - start), path.native());
  return parse_json(std::string_view(bytes).substr(bytes.find(':') + 1),
                    {.syntax = JsonSyntax::foreign, .stops_after_value = true});
}

}  // namespace

State read_state(const Path &file, const coding::Surroundings &around) {
  State state{.file = file, .project = Json::object()};
  size_t size = 0;
  // It is replaced whole, so what is open here stays as it is.
  const auto opened = open_file(file, limits::agent_state_bytes, &size);
  if (!opened || size == 0) return state;
  return at_place(file.native(), [&] {
    // The members have secrets, so the cache holds only where they are.
    const Json spans = cached(concat("spans ", file, ' ', around.root), concat(stamp_of(opened->get())),
                              [&] { return spans_in(read_up_to(opened->get(), size, file.native()), Wanted(around)); });
    for (const JsonView span : spans.items()) {
      const std::string_view role = span.at(0).text();
      Json value = value_in(*opened, span, file);
      if (role == "primaryApiKey") state.has_api_key = value.is_string();
      if (role == "oauthAccount") state.has_account = value.size() > 0;
      if (role == "rejected") state.refused_a_key = value.size() > 0;
      if (role == "parent") state.trusts_a_parent = state.trusts_a_parent || value.is_true();
      if (role == "project") state.project.set(span.at(1).text(), value);
      if (role == "mcpServers") state.servers = std::move(value);
    }
    return state;
  });
}

}  // namespace cowork::claude_code
