#pragma once

#include "mcp/connectors.hpp"

namespace cowork::test {

/// Paths start at the root, which has home/, etc/ and project/. In a text, ROOT stands for that folder, and SERVER for
/// the members that start the mock connector.
using Files = std::vector<std::pair<std::string, std::string>>;

inline const std::string skill_text = "---\nname: titled\ndescription: d\n---\n";

/// A user of one coding agent, with no CoWork, in a git project.
struct Workplace : TestProfile {
  explicit Workplace(std::string agents_id, const Files &files = {}) : agent(std::move(agents_id)) {
    environment.erase("COWORK_USER_DATA_DIR");
    // Whether this machine has a sandbox's programs must not matter.
    environment["PATH"] = root / "bin";
    put({{"project/.git/HEAD", ""}});
    put(files);
  }

  void put(const Files &files) const {
    for (const auto &[name, text] : files)
      write(root / name,
            replace_all(replace_all(text, "ROOT", root.native()), "SERVER", mock_members(*this, "environment")));
  }
  void copy_recording(const Path &recording) const {
    for (const auto &entry : std::filesystem::recursive_directory_iterator(recording)) {
      if (!entry.is_regular_file()) continue;
      write(root / entry.path().lexically_relative(recording),
            replace_all(contents(entry.path()), "@ROOT@", root.native()));
    }
  }
  void add_program(const std::string &name) const {
    std::filesystem::permissions(write(root / "bin" / name, ""), std::filesystem::perms::owner_all);
  }

  /// All that we cached or stored.
  [[nodiscard]] std::string our_files() const {
    std::string bytes;
    for (const auto *name : {".cache", ".local"}) bytes += is_present(home / name) ? all_bytes_in(home / name) : "";
    return bytes;
  }

  [[nodiscard]] Args with_options(Args args) const {
    args.insert(args.end(), {"--agent", agent, "--project", root / start});
    return args;
  }
  Run ask(const Args &args) const { return run(with_options(args)); }
  [[nodiscard]] Json its_card() const { return json(with_options({"agent-card"})); }
  [[nodiscard]] Json permissions() const { return its_card()["capabilities"]["extensions"].at(1)["params"]; }
  /// With a space on both sides of each.
  [[nodiscard]] std::string tools() const { return ' ' + each(hints(its_card())["builtInTools"], "name") + ' '; }
  [[nodiscard]] std::string connectors() const { return each(hints(its_card())["connectors"], "id"); }
  [[nodiscard]] std::string gaps() const { return each(hints(its_card())["gaps"], "reason"); }
  /// Those that do not ship with the agent.
  [[nodiscard]] std::string own_skills() const {
    std::vector<std::string> ids;
    for (const Json card = its_card(); const JsonView skill : card["skills"].items()) {
      if (!skill["tags"].lists("bundled")) ids.push_back(skill["id"].string());
    }
    std::ranges::sort(ids);
    return join(ids, " ");
  }
  /// The mode, and then the answer for each of `names`, which have spaces between them.
  [[nodiscard]] std::string asks(std::string_view names) const {
    const Json found = permissions();
    return concat(
        found["mode"].text(), ' ',
        join(each_of(split(names, ' '), [&](std::string_view name) { return found["asks"][name].text_or("-"); }), " "));
  }

  std::string agent;
  Path start = "project";
};

}  // namespace cowork::test
