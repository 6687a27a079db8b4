#pragma once

#include "agents/permissions.hpp"
#include "card/tool_group.hpp"

namespace cowork {

/// What both views say about a card. Its texts are the card's own: clipped to one line, but not yet made safe.
struct Outline {
  struct Tool : Judgement {
    std::string name, description;
    std::string connector;  // empty for a built-in tool
    std::vector<std::string_view> effects;
    std::optional<Asks> asks;
    bool is_a_shell = false;
  };
  /// A sentence that may end in a date, whose age the views add.
  struct Dated {
    std::string text, date;
  };
  struct Connector {
    std::string name;  // with its id, if another has the same name
    bool is_listed = false;
    Dated tools;
    std::optional<Asks> asks;
  };
  struct Fact {
    std::string label;
    std::vector<Dated> lines;
    bool is_extension = false;  // may have any number of lines
  };
  struct Skill {
    std::string name, description;
    std::vector<std::string> tags;
  };

  [[nodiscard]] const std::vector<Tool> &in(ToolGroup group) const { return tools.at(static_cast<size_t>(group)); }
  [[nodiscard]] size_t count(bool Judgement::*quality = nullptr) const;

  std::string name, version, description;
  bool describes_tools = false;
  /// The first says the most. Unless `is_calm`, it is bad news or no news.
  std::vector<std::string> verdict;
  bool is_calm = false;
  bool knows_the_worst = false;                     // no tool is missing, or may destroy unannounced
  std::optional<std::vector<std::string>> unasked;  // the kinds of thing that it does without asking
  std::array<std::vector<Tool>, tool_groups.size()> tools;
  std::vector<Connector> connectors;
  std::vector<Fact> facts;
  std::vector<std::string> gaps;
  std::vector<Skill> skills;
};

Outline outline_of(JsonView card);

/// "today" or "95 days ago"; empty if `date` is none, or lies ahead.
std::string age_text(std::string_view date);

/// Puts the worst that the agent does without asking in front of the verdict.
void add_permissions(JsonView card, Outline &outline);
std::vector<Outline::Fact> details_facts(JsonView details);
/// "a, b and 3 more".
std::string some_of(std::vector<std::string> names);
/// "asks first" and the like; empty if it is not known.
std::string_view asks_text(std::optional<Asks> asks);

/// How to reach the agent and how to sign in, from a card of any version of A2A.
std::vector<Outline::Fact> access_facts(JsonView card);

}  // namespace cowork
