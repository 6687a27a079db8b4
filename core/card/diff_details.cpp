#include <algorithm>
#include <charconv>

#include "base/masking.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "card/diff.hpp"
#include "card/pairing.hpp"
#include "review/entries.hpp"
#include "review/judge.hpp"

// A card's details become an inventory, and are judged as a project's files are.
namespace cowork {
namespace {

using review::Entry;

size_t masks_in(JsonView value) {
  size_t count = contains(value.text(), secret_mask) ? 1 : 0;
  for (const JsonView item : value.items()) count += masks_in(item);
  for (const JsonMember member : value.members()) count += masks_in(member.value);
  return count;
}

const Dialect &dialect_of(JsonView details) {
  static const Dialect of_no_project;
  const auto found = std::ranges::find(dialects(), details["agent"].text(), &Dialect::id);
  return found == dialects().end() ? of_no_project : *found;
}

class DetailsReader {
 public:
  explicit DetailsReader(const Dialect &dialect) : dialect_(dialect) {}

  /// Of its skills, only those that `later` has too or anew.
  review::Inventory read(JsonView details, JsonView later) && {
    for (const JsonView connector : details["connectors"].items()) add_connector(connector);
    for (const JsonView rule : details["rules"].items())
      add_rule(entry_of(rule, "rule"), rule["decision"].text(), rule["rule"].string());
    for (const JsonView hook : details["hooks"].items()) add_hook(hook);
    for (const JsonView setting : details["settings"].items()) add_setting(setting, "");
    for (const JsonView skill : details["skills"].items()) {
      if (skill["settings"].size() == 0 || !later["skills"].find("id", skill["id"].text()).exists()) continue;
      for (const JsonView setting : skill["settings"].items()) add_setting(setting, "skill " + skill["id"].string());
    }
    return std::move(inventory_);
  }

 private:
  [[nodiscard]] Entry entry_of(JsonView item, std::string key) const {
    // "FILE:LINE", or only a file.
    const std::string_view place = item["origin"].text();
    const size_t colon = std::min(place.rfind(':'), place.size());
    Entry entry{.dialect = &dialect_, .key = std::move(key), .origin = {place}};
    const char *end = place.data() + place.size();
    const bool has_line =
        colon < place.size() && std::from_chars(place.data() + colon + 1, end, entry.origin.line).ptr == end;
    if (has_line) entry.origin.file = place.substr(0, colon);
    return entry;
  }

  void add_scripts(JsonView item, const std::string &runner, bool is_a_guard = false) {
    for (const auto [file, digest] : item["scripts"].members()) {
      const review::Script script{
          {.dialect = &dialect_, .origin = {file, "/", ""}}, digest.string(), false, runner, is_a_guard};
      inventory_.scripts.try_emplace(std::string(file), script);
    }
  }

  void add_connector(JsonView connector) {
    const std::string id = connector["id"].string();
    Json value = connector["other"].is_object() ? Json(connector["other"]) : Json::object();
    for (const auto *key : {"command", "url", "cwd", "env", "envFile", "headers"}) value.set(key, connector[key]);
    inventory_.connectors.push_back(review::connector_from(entry_of(connector, "connector " + id), id, value));
    add_scripts(connector, "the connector " + id);
  }

  void add_rule(const Entry &entry, std::string_view decision, std::string text) {
    inventory_.rules.push_back({entry, {decision, std::move(text)}});
  }

  void add_hook(JsonView hook) {
    const std::string event = hook["event"].string();
    Json handler = hook["other"].is_object() ? Json(hook["other"]) : Json::object();
    handler.set("command", hook["command"]);
    if (hook["runs"].is_false()) handler.set("runs", false);
    inventory_.hooks.push_back(review::hook_from(entry_of(hook, "hook on " + event), event, hook["matcher"], handler));
    add_scripts(hook, "the hook on " + event, can_block_a_tool(event));
  }

  void add_setting(JsonView setting, std::string owner) {
    const std::string key = setting["key"].string();
    Entry entry = entry_of(setting, concat(owner.empty() ? "setting " : owner + ", ", key));
    auto keys = each_of(split(key, '.'), [](std::string_view step) { return std::string(step); });
    if (constexpr size_t name_steps = 2; keys.size() > name_steps && keys.front() == "subagents") {
      owner = keys[1];
      keys.erase(keys.begin(), keys.begin() + name_steps);
    }
    entry.owner = owner;
    const review::KeyTable &table = review::key_table(dialect_, owner.empty() ? "" : "header");
    const JsonView value = setting["value"];
    if (const JsonView decision = table.table()["rule_lists"][keys.front()]; decision.exists()) {
      for (const JsonView texts : value.items()) {
        for (std::string &text : review::rule_texts(texts)) add_rule(entry, decision.text(), std::move(text));
      }
      return;
    }
    table.for_each_setting(entry, keys, value, review::KeyTable::Unlisted::is_unknown, [&](review::Setting found) {
      if (found.rule == "setting.unknown" && setting["kind"].text() == "runs-command") found.rule = "setting.command";
      // Each value of a header is a list here.
      if (found.widens == review::Widens::by_order && value.size() == 1) found.value = value.at(0);
      inventory_.settings.push_back(std::move(found));
    });
    add_scripts(setting, "the setting " + key);
  }

  const Dialect &dialect_;
  review::Inventory inventory_;
};

Change change_of(review::Finding finding) {
  const bool is_a_script = finding.rule == "script.changed";
  const std::string place = concat(" (", finding.file, finding.line > 0 ? concat(':', finding.line) : "", ')');
  std::string subject = is_a_script ? "script " + finding.subject : finding.key;
  std::string what = is_a_script ? finding.message : finding.values_text() + (finding.file.empty() ? "" : place);
  return {finding.is_risk, std::move(subject), std::move(what), std::move(finding)};
}

void add_changed_descriptions(std::string_view id, JsonView before, JsonView after, std::vector<Change> &changes) {
  pair_entries(before["tools"], after["tools"], "name", [&](auto name, JsonView old, JsonView now) {
    if (!old["description"].is_string() || !now.exists() || old["description"].equals(now["description"])) return;
    changes.push_back(change_of({.rule = "connector.changed",
                                 .is_risk = true,
                                 .subject = std::string(id),
                                 .key = concat("connector ", id, ", description of ", name),
                                 .old_value = old["description"].string(),
                                 .new_value = now["description"].string(),
                                 .message = "The model is told something else about this tool."}));
  });
}

}  // namespace

std::vector<Change> diff_details(JsonView before, JsonView after) {
  if (!before.is_object() || !after.is_object()) return {};
  const Dialect &dialect = dialect_of(after);
  auto changes = each_of(
      review::judge(DetailsReader(dialect).read(before, after), DetailsReader(dialect).read(after, after)), change_of);
  pair_entries(before["connectors"], after["connectors"], "id",
               [&](auto id, JsonView old, JsonView now) { add_changed_descriptions(id, old, now, changes); });
  pair_entries(before["skills"], after["skills"], "id", [&](auto id, JsonView old, JsonView now) {
    // The card's own list speaks for those on it.
    if (old.exists() != now.exists() && !(now.exists() ? now : old)["onCard"].is_true())
      changes.push_back({false, concat("skill ", id), now.exists() ? "added" : "removed"});
    if (old.exists() && now.exists() && !old["digest"].equals(now["digest"]))
      changes.push_back({false, concat("skill ", id), "its files changed"});
  });
  return changes;
}

size_t masked_values_in(JsonView details) {
  return masks_in(details["connectors"]) + masks_in(details["rules"]) + masks_in(details["hooks"]) +
         masks_in(details["settings"]);
}

}  // namespace cowork
