#include <Poco/URI.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "views/findings.hpp"

namespace cowork {
namespace {

using review::Finding;
using review::FindingRule;

std::string whole_message(const Finding &finding) {
  return defused(
      trim(concat(finding.message, finding.breaks_policy ? " The policy forbids it. " : " ", change_text(finding))));
}

std::string as_data(std::string_view text) { return replace_all(defused(text), "%", "%25"); }
std::string as_property(std::string_view text) {
  return replace_all(replace_all(as_data(text), ":", "%3A"), ",", "%2C");
}

Json sarif_rule(const FindingRule &rule) {
  constexpr std::array scores = {"", "5.0", "7.5", "9.5"};
  const Json allows = Json::object({{"text", rule.allows}});
  Json properties = Json::object({{"tags", Json::array({"security"})}});
  if (rule.severity != FindingRule::Severity::none)
    properties.add("security-severity", scores.at(static_cast<size_t>(rule.severity)));
  return Json::object(
      {{"id", rule.id},
       {"shortDescription", Json::object({{"text", rule.title}})},
       {"fullDescription", allows},
       {"help", Json::object({{"text", concat(rule.allows, " Undo the change, or waive it in .cowork-host.toml.")}})},
       {"properties", std::move(properties)}});
}

Json sarif_result(const Finding &finding, const Path &prefix) {
  std::string uri;
  Poco::URI::encode(prefix / finding.file, "?#:[]@!$&'()*+,;=", uri);
  const int line = std::max(finding.line, 1);
  // Brackets would make a link, and braces a placeholder.
  std::string text = replace_all(whole_message(finding), "\\", "\\\\");
  for (const auto &[from, to] : {std::pair{"[", "\\["}, {"]", "\\]"}, {"{", "{{"}, {"}", "}}"}})
    text = replace_all(text, from, to);
  const Json place = Json::object(
      {{"artifactLocation", Json::object({{"uri", uri}})},
       {"region", Json::object({{"startLine", line}, {"startColumn", 1}, {"endLine", line + 1}, {"endColumn", 1}})}});
  const std::string identity = concat(finding.rule, '\n', finding.file, '\n', finding.key, '\n', finding.subject, '\n',
                                      finding.new_value.value_or(""));
  Json result = Json::object({{"ruleId", finding.rule},
                              {"level", finding.is_risk || finding.breaks_policy ? "error" : "note"},
                              {"message", Json::object({{"text", text}})},
                              {"locations", Json::array({Json::object({{"physicalLocation", place}})})},
                              {"partialFingerprints", Json::object({{"coworkHostFinding/v1", sha256_hex(identity)}})}});
  if (finding.waived_because)
    result.add("suppressions",
               Json::array({Json::object({{"kind", "external"}, {"justification", *finding.waived_because}})}));
  return result;
}

}  // namespace

Json findings_json(std::span<const Finding> findings) { return each_of(findings, &Finding::to_json); }

std::string findings_annotations(const review::Review &review) {
  std::string text;
  for (const Finding &finding : review.findings) {
    text += concat(finding.is_risk || finding.breaks_policy ? "::error" : "::notice",
                   " file=", as_property((review.prefix / finding.file).native()), ",line=", std::max(finding.line, 1),
                   ",title=", as_property(finding.rule), "::", as_data(whole_message(finding)), '\n');
  }
  return text + review_summary(review) + '\n';
}

Json findings_sarif(const review::Review &review) {
  // GitHub takes no more in one run.
  constexpr size_t most_results = 25'000;
  const auto shown = std::span(review.findings).first(std::min(review.findings.size(), most_results));
  const Json driver = Json::object({{"name", "cowork-host"},
                                    {"version", COWORK_HOST_VERSION},
                                    {"rules", each_of(review::finding_rules(), sarif_rule)}});
  const Json run = Json::object(
      {{"tool", Json::object({{"driver", driver}})},
       {"results", each_of(shown, [&](const Finding &finding) { return sarif_result(finding, review.prefix); })}});
  return Json::object({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                       {"version", "2.1.0"},
                       {"runs", Json::array({run})}});
}

}  // namespace cowork
