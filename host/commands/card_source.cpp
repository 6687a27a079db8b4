#include "commands/card_source.hpp"

#include <fcntl.h>

#include "agents/registry.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/uri.hpp"
#include "card/schemas.hpp"
#include "cli/console.hpp"
#include "http/module.hpp"

namespace cowork {
namespace {

/// A query may hold a token.
std::string name_of(const std::string &source) {
  if (source == "-") return "standard input";
  if (!is_web_url(source)) return source;
  return contains(source, "@") ? "the URL" : source.substr(0, source.find('?'));
}

/// Readers disagree on such a card, so whoever vets it must hear of it.
Json parse_warning_of_repairs(std::string_view bytes, JsonSyntax syntax, std::string_view name) {
  try {
    return parse_card(bytes, JsonSyntax::strict);
  } catch (const Error &error) {
    Json card = parse_card(bytes, syntax);
    console::warn(concat(name, ": ", error.what(), "; it is read as JavaScript would read it"));
    return card;
  }
}

}  // namespace

std::string source_bytes(const std::string &source) {
  if (source == "-") return read_stream(STDIN_FILENO, limits::card_bytes, name_of(source));
  if (is_web_url(source)) {
    FetchedCard fetched = at_place(name_of(source), [&] { return web().fetch_card(source); });
    if (!fetched.note.empty()) console::note(fetched.note);
    return std::move(fetched.bytes);
  }
  // The shell's <(command) is a pipe that is sure to have a writer.
  if (source.starts_with("/dev/fd/") || source.starts_with("/proc/self/fd/") || source == "/dev/stdin") {
    return read_stream(Descriptor(open(source.c_str(), O_RDONLY | O_CLOEXEC)).get(), limits::card_bytes, source);
  }
  auto bytes = read_file(source, limits::card_bytes);
  if (!bytes) throw Error(source, ": no such file", Remedy("a URL must start with https:// or http://"));
  return std::move(*bytes);
}

Json read_card(const std::string &source, JsonSyntax syntax) {
  const std::string bytes = source_bytes(source);
  Json card = at_place(name_of(source), [&] { return parse_warning_of_repairs(bytes, syntax, name_of(source)); });
  if (card["name"].is_string() && (card["skills"].exists() || card["capabilities"].exists())) return card;
  std::vector<std::string> missing = card_schema().root()["required"].strings();
  std::erase_if(missing, [&](const std::string &field) { return card[field].exists(); });
  throw Error(name_of(source),
              ": it is no agent card: ", missing.empty() ? "its name is no text" : "it lacks " + join(missing, ", "));
}

}  // namespace cowork
