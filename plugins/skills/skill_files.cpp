#include "skill_files.hpp"

#include "agents/front_matter.hpp"
#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace cowork {
namespace {

template <typename Read>
void read_or_mark(Skill &skill, const Read &read) {
  try {
    read();
  } catch (const Error &error) {
    skill.mark_broken(error.problem());
  }
}

std::string content(std::optional<std::string> bytes) {
  if (!bytes) throw Error("it is a link that leads nowhere", Remedy("mend or remove it"));
  return std::move(*bytes);
}

FrontMatter optional_header_of(const Skill &skill) {
  return front_matter_or_none(content(read_file_start(skill.path, limits::skill_header_bytes)));
}

/// People also write a list as one text: "a, b" or "[a, b]".
std::string_view first_tag(std::string_view tags) {
  constexpr std::string_view punctuation = "[]\"' ";
  std::string_view tag = tags.substr(0, tags.find(','));
  tag.remove_prefix(std::min(tag.find_first_not_of(punctuation), tag.size()));
  return tag.substr(0, tag.find_last_not_of(punctuation) + 1);
}

bool says(std::string_view value, std::initializer_list<std::string_view> words) {
  return is_one_of(ascii_lower(value), words);
}

}  // namespace

void read_manifest(Skill &skill, bool among_other_files) {
  read_or_mark(skill, [&] {
    const Json manifest = parse_json(content(read_file(skill.path, limits::manifest_bytes)), {JsonSyntax::foreign});
    const bool is_meant_as_one = manifest["id"].exists() || manifest["prompt"].exists() ||
                                 manifest.at(0)["prompt"].exists() ||
                                 (manifest["description"].exists() && !manifest["version"].exists());
    if (among_other_files && !is_meant_as_one) {
      skill.leave_off("it is no skill manifest");
      return;
    }
    skill.take_manifest(manifest);
  });
}

std::optional<FrontMatter> header_in(const Skill &skill) {
  try {
    return optional_header_of(skill);
  } catch (const Error &) {
    return std::nullopt;
  }
}

void judge_by_convention(Skill &skill, std::optional<FrontMatter> header, const SkillConvention &convention,
                         const Watch &watch) {
  skill.namesakes = Skill::Namesakes::are_replaced;
  read_or_mark(skill, [&] {
    if (!header) header = optional_header_of(skill);
    skill.description = clip((*header)["description"]);
    skill.category = clip((*header)["category"]);
    convention.judge(skill, *header, watch);
  });
}

void read_skill_md(Skill &skill) {
  read_or_mark(skill, [&] {
    const FrontMatter header = read_front_matter(content(read_file_start(skill.path, limits::skill_header_bytes)));
    skill.name = clip(header["name"]);
    if (skill.name.empty()) skill.name = skill.id;
    skill.description = clip(header["description"]);
    if (skill.description.empty()) {
      throw Error(header.yaml_fault.empty()
                      ? "its header has no \"description:\" with text after it; add one, in lower case"
                      : "its header is not valid YAML (" + header.yaml_fault + ')');
    }
    for (const auto *key : {"category", "metadata.category", "tags", "metadata.tags"}) {
      const std::string category = clip(contains(key, "tags") ? first_tag(header[key]) : header[key]);
      if (category.empty()) continue;
      skill.category = category;
      break;
    }
    if (says(header["enabled"], {"false", "no", "off"}) || says(header["disabled"], {"true", "yes", "on"})) {
      skill.leave_off("it is disabled in its header");
    }
    if (says(header["disable-model-invocation"], {"true", "yes", "on"})) {
      skill.leave_off("only a person may start it (disable-model-invocation)");
    }
    if (header.cut_by_comment)
      skill.warning = Problem("its description ends at the #, which starts a YAML comment", Remedy("put it in quotes"));
    if (!header.yaml_fault.empty()) {
      skill.warning = Problem("its header is not valid YAML (", header.yaml_fault, ") and was read line by line",
                              Remedy("put the value in quotes"));
    }
  });
}

}  // namespace cowork
