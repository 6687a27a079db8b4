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
  for (const char c : printable(text)) {
    if (c == '&' || c == '<' || c == '>' || c == '"' || c == '\'') {
      html += concat("&#", static_cast<int>(c), ';');
    } else {
      html += c;
    }
  }
  return html;
}

/// Isolated, so that right-to-left text cannot move the labels beside it. A long one may break after an underscore.
std::string name_html(std::string_view name) {
  constexpr size_t fits_a_phone = 34;
  return concat("<bdi>", name.size() > fits_a_phone ? replace_all(escaped(name), "_", "_<wbr>") : escaped(name),
                "</bdi>");
}

/// The one piece of Markdown that descriptions often have is `code`.
std::string prose_html(std::string_view text) {
  const auto parts = split(text, '`');
  std::string html = "<bdi>";
  for (size_t i = 0; i < parts.size(); ++i) {
    const bool is_code = i % 2 == 1 && i + 1 < parts.size();
    if (i % 2 == 1 && !is_code) html += '`';
    html += is_code && !parts[i].empty() ? concat("<code>", escaped(parts[i]), "</code>") : escaped(parts[i]);
  }
  return html + "</bdi>";
}

/// The script keeps the age true in a page that is opened later.
std::string dated_html(const Outline::Dated &line) {
  const std::string age = age_text(line.date);
  return concat(prose_html(line.text), line.date.empty() ? "" : " ", escaped(line.date),
                age.empty() ? "" : concat(" (<time datetime=\"", escaped(line.date), "\">", age, "</time>)"));
}

/// Should escaping ever fail, the browser still runs and loads nothing but this style and our script.
std::string head_of(std::string_view title, const std::string &style) {
  const auto hash = [](std::string_view text) { return concat("'sha256-", to_base64(sha256(text)), '\''); };
  return concat(
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; base-uri 'none'; "
      "form-action 'none'; style-src ",
      hash(style), "; script-src ", hash(embedded::page_script),
      "\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<link rel=\"icon\" "
      "href=\"data:,\">\n<title>",
      escaped(title), "</title>\n<style>", style, "</style>\n");
}

std::string style_for(const Outline &outline) {
  std::string style(embedded::page_style);
  for (const ToolGroupRow &row : tool_groups)
    style += concat(".bar .", row.id, " { flex-grow: ", outline.in(row.group).size(), "; }\n");
  return style;
}

std::string header_of(const Outline &outline, std::string_view documentation, std::string_view json_link) {
  std::string links;
  if (is_web_url(documentation))
    links += concat("<a rel=\"noreferrer\" href=\"", escaped(documentation), "\">Documentation</a>\n");
  if (!json_link.empty()) links += concat("<a href=\"", json_link, "\">This card as JSON</a>\n");
  return concat("<header>\n<p class=\"kind\">Agent card</p>\n<h1>", name_html(outline.name), " <small>",
                name_html(outline.version), "</small></h1>\n<p class=\"about\">", prose_html(outline.description),
                "</p>\n<p class=\"links\">", links, "</p>\n</header>\n");
}

std::string verdict_of(const Outline &outline) {
  const auto *mood = outline.is_calm ? "reads" : outline.in(ToolGroup::destroys).empty() ? "outside" : "destroys";
  std::string html = concat("<section class=\"verdict ", mood, "\" aria-label=\"Verdict\">\n");
  for (const std::string &sentence : outline.verdict) html += concat("<p>", prose_html(sentence), "</p>\n");
  if (outline.count() == 0) return html + "</section>\n";
  std::string bar;
  std::string legend;
  for (const auto &[group, id, title, meaning] : tool_groups) {
    const size_t count = outline.in(group).size();
    if (count == 0) continue;
    const std::string label = concat(R"(<label for="only-)", id, R"(" class=")", id, R"(">)");
    bar += label + "</label>";
    legend += concat(label, title, " <b>", count, "</b></label>\n");
  }
  return concat(html, R"(<div aria-hidden="true"><div class="bar">)", bar, R"(</div><div class="legend">)", legend,
                "</div></div>\n</section>\n");
}

std::string controls_of(const Outline &outline) {
  std::string html = "<nav aria-label=\"Find tools and skills\">\n";
  const auto choice = [&](std::string_view id, std::string_view title, size_t count) {
    html += concat("<label class=\"", id, R"("><input type="radio" name="group" id="only-)", id, '"',
                   id == "all"  ? " checked"
                   : count == 0 ? " disabled"
                                : "",
                   "><b>", count, "</b> ", title, "</label>\n");
  };
  if (outline.count() > 0) {
    html += "<div class=\"choices\" role=\"radiogroup\" aria-label=\"Show only\">\n";
    choice("all", "All tools", outline.count());
    for (const ToolGroupRow &row : tool_groups) choice(row.id, row.title, outline.in(row.group).size());
    html += "</div>\n";
  }
  html +=
      R"(<div class="finder" hidden><input id="search" type="search" placeholder="Search" aria-label="Search tools and skills">)";
  html += concat("<label", outline.count() > 0 ? "" : " hidden",
                 R"(><input id="network" type="checkbox"> Reaches the network</label></div>)");
  return html +
         "\n</nav>\n<p id=\"nothing\" role=\"status\" hidden>Nothing matches. <button id=\"clear\">Show "
         "everything</button></p>\n";
}

std::string fold(std::string_view id, std::string_view title, std::string_view meaning, size_t count, bool is_open,
                 const std::string &items) {
  return concat("<details class=\"fold ", id, "\" id=\"", id, is_open ? "\" open>" : "\">", "<summary><h2>", title,
                "</h2> <b class=\"count\">", count, "</b> <span class=\"meaning\">", meaning,
                "</span></summary>\n<ul>\n", items, "</ul></details>\n");
}

std::string tool_html(const Outline::Tool &tool) {
  std::string marks;
  for (const std::string_view effect : tool.effects)
    marks += concat(is_one_of(effect, {"deletes", "executes"}) ? "<i class=\"harm\">" : "<i>", effect, "</i> ");
  if (tool.group == ToolGroup::destroys && !contains(marks, "harm")) marks += "<i class=\"harm\">destructive</i> ";
  if (tool.may_destroy) marks += "<i class=\"harm\">may destroy</i> ";
  if (tool.reaches_network) marks += "<i>network</i> ";
  if (tool.asks && tool.group != ToolGroup::reads) marks += concat("<i class=\"asks\">", asks_text(tool.asks), "</i>");
  return concat(tool.reaches_network ? "<li class=\"network\">" : "<li>", "<h3>", name_html(tool.name), "</h3> <p>",
                tool.connector.empty() ? prose_html(tool.description)
                                       : concat("From connector <strong>", name_html(tool.connector), "</strong>"),
                "</p> <span class=\"marks\">", marks, "</span></li>\n");
}

std::string folds_of(const Outline &outline) {
  constexpr size_t short_list = 12;
  std::string html;
  for (const auto &[group, id, title, meaning] : tool_groups) {
    const auto &tools = outline.in(group);
    if (!tools.empty())
      html += fold(id, title, meaning, tools.size(), group == ToolGroup::destroys || outline.count() <= short_list,
                   join(each_of(tools, tool_html), ""));
  }
  std::string skills;
  for (const auto &[name, description, tags] : outline.skills) {
    const auto marks = each_of(tags, [](const std::string &tag) { return concat("<i>", name_html(tag), "</i>"); });
    skills += concat("<li><h3>", name_html(name), "</h3> <p>", prose_html(description), "</p> <span class=\"marks\">",
                     join(marks, " "), "</span></li>\n");
  }
  if (skills.empty()) return html;
  return html + fold("skills", "Skills", "what it has been taught to do", outline.skills.size(),
                     outline.skills.size() <= short_list, skills);
}

std::string facts_of(const Outline &outline) {
  std::string html = "<dl>\n";
  const auto add = [&](std::string_view label, const std::vector<std::string> &lines, std::string_view style = "fact") {
    constexpr size_t most_unfolded = 6;
    if (lines.empty()) return;
    html += concat("<dt class=\"", style, "\">", label, "</dt><dd class=\"", style, "\">");
    for (size_t i = 0; i < lines.size(); ++i) {
      if (i == most_unfolded) html += concat("<details><summary>", lines.size() - i, " more</summary>");
      html += concat("<p>", lines[i], "</p>");
    }
    html += lines.size() > most_unfolded ? "</details></dd>\n" : "</dd>\n";
  };
  add("Gaps", each_of(outline.gaps, prose_html), "gap");
  add("Connectors", each_of(outline.connectors, [](const Outline::Connector &connector) {
        return concat("<strong>", name_html(connector.name), "</strong>: ", dated_html(connector.tools));
      }));
  for (const Outline::Fact &fact : outline.facts) add(fact.label, each_of(fact.lines, dated_html));
  return html + "</dl>\n";
}

}  // namespace

std::string html_view(JsonView card, std::string_view json_link) {
  const Outline outline = outline_of(card);
  const std::string folds = folds_of(outline);
  return concat(head_of(outline.name + ": agent card", style_for(outline)),
                header_of(outline, card["documentationUrl"].text(), json_link), "<main>\n", verdict_of(outline),
                facts_of(outline), folds.empty() ? "" : controls_of(outline), folds, "</main>\n",
                outline.count() > 0 ? "<footer>A connector&#39;s hints are its own claims. Effects say what a tool can "
                                      "do, not what it will do or whether it asks first.</footer>\n"
                                    : "",
                folds.empty() ? "" : concat("<script>", embedded::page_script, "</script>\n"), "</html>\n");
}

std::string html_notice(std::string_view title, std::string_view text) {
  const std::string style =
      ":root { color-scheme: light dark; } body { max-width: 34rem; margin: 20vh auto; padding: 0 1rem; font: 1rem/1.5 "
      "system-ui, sans-serif; }";
  return concat(head_of(title, style), "<h1>", escaped(title), "</h1>\n<p>", prose_html(text), "</p>\n</html>\n");
}

}  // namespace cowork
