#include "base/base64.hpp"
#include "base/digest.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/uri.hpp"
#include "embedded/page_script.hpp"
#include "embedded/page_style.hpp"
#include "views/outline.hpp"
#include "views/views.hpp"

namespace cowork {
namespace {

std::string escaped(std::string_view text) {
  std::string html;
  html.reserve(text.size());
  for (const char c : printable(text, "\n\t")) {
    if (c == '&' || c == '<' || c == '>' || c == '"' || c == '\'') {
      html += concat("&#", static_cast<int>(c), ';');
    } else {
      html += c;
    }
  }
  return html;
}

/// Isolated, so that right-to-left text cannot move the labels beside it.
std::string card_text(std::string_view text) { return concat("<bdi>", escaped(text), "</bdi>"); }

std::string_view style_of(ToolClass tool_class) {
  constexpr std::array<std::string_view, 4> names = {"destructive", "unstated", "writes", "read-only"};
  return names.at(static_cast<size_t>(tool_class));
}

/// Should escaping ever fail, the browser still runs and loads nothing but these two.
std::string head_of(JsonView card) {
  const auto hash = [](std::string_view text) { return concat("'sha256-", to_base64(sha256(text)), '\''); };
  return concat(
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; base-uri 'none'; "
      "form-action 'none'; style-src ",
      hash(embedded::page_style), "; script-src ", hash(embedded::page_script),
      "\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<link rel=\"icon\" "
      "href=\"data:,\">\n<title>",
      escaped(card["name"].text()), ": agent card</title>\n<style>", embedded::page_style, "</style>\n");
}

std::string header_of(JsonView card) {
  const auto url = card["documentationUrl"].text();
  return concat("<header><h1>", card_text(card["name"].text()), " <small>", card_text(card["version"].text()),
                "</small></h1>\n<p>", card_text(card["description"].text()),
                is_web_url(url) ? concat(" <a rel=\"noreferrer\" href=\"", escaped(url), "\">Documentation</a>") : "",
                "</p></header>\n");
}

std::string summary_of(const Outline &outline) {
  std::string html;
  if (outline.describes_tools) {
    const auto tile = [&](std::string_view style, size_t count, std::string_view meaning) {
      html += concat("<li class=\"", style, "\"><b>", outline.amount(count), "</b> ", meaning, "</li>\n");
    };
    html += "<h2>Tools</h2>\n<ul class=\"tiles\">\n";
    for (const ToolClass tool_class : tool_classes)
      tile(style_of(tool_class), outline.count(tool_class), meaning_of(tool_class));
    tile("outside", outline.reaching_out, "can reach the network or an outside service");
    html += outline.all_tools_known ? "</ul>\n"
                                    : "</ul>\n<p class=\"remark\">+ means at least: some tools are not known.</p>\n";
  } else {
    html +=
        "<p class=\"gap unstated\"><b>Tools: not stated.</b> This card does not say which tools the agent has, so any "
        "of them may destroy data.</p>\n";
  }
  for (const std::string &gap : outline.gaps)
    html += concat("<p class=\"gap unstated\"><b>Gap</b> in ", card_text(gap), "</p>\n");
  html += "<dl>\n";
  for (const auto &[label, text] : outline.facts)
    html += concat("<dt>", label, "</dt><dd>", card_text(text), "</dd>\n");
  return html + "</dl>\n";
}

std::string controls_of(const Outline &outline) {
  std::string html =
      "<nav>\n<input id=\"search\" type=\"search\" placeholder=\"Search tools and skills\" aria-label=\"Search tools "
      "and skills\" hidden>\n";
  const auto choice = [&](std::string_view id, std::string_view label) {
    html += concat(R"(<label><input type="radio" name="risk" id="only-)", id, id == "all" ? "\" checked> " : "\"> ",
                   label, "</label>\n");
  };
  if (outline.describes_tools) {
    choice("all", "all");
    for (const ToolClass tool_class : tool_classes) choice(style_of(tool_class), label_of(tool_class));
    choice("outside", "network");
  }
  return html + "</nav>\n";
}

std::string section_of(const Outline::ToolGroup &group) {
  std::string html = concat("<section><h2>", card_text(group.title), " <small>", card_text(group.remark),
                            "</small></h2>\n<ul class=\"tools\">\n");
  for (const auto &[name, tool_class, reaches_out] : group.tools) {
    html += concat("<li class=\"", style_of(tool_class), reaches_out ? " outside\">" : "\">", card_text(name),
                   " <span>", label_of(tool_class), reaches_out ? " · network" : "", "</span></li>\n");
  }
  return html + "</ul></section>\n";
}

}  // namespace

std::string html_view(JsonView card) {
  const Outline outline = outline_of(card);
  std::string html = head_of(card) + header_of(card) + "<main>\n" + summary_of(outline) + controls_of(outline);
  for (const auto &group : outline.groups) html += section_of(group);
  html += concat("<section><h2>Skills <small>", card["skills"].size(), "</small></h2>\n<ul class=\"skills\">\n");
  for (const JsonView skill : card["skills"].items()) {
    html += concat("<li><b>", card_text(skill["name"].text_or(skill["id"].text())), "</b> <span>",
                   card_text(join(skill["tags"].strings(), ", ")), "</span><p>", card_text(skill["description"].text()),
                   "</p></li>\n");
  }
  return concat(html, "</ul></section>\n</main>\n<script>", embedded::page_script, "</script>\n</html>\n");
}

}  // namespace cowork
