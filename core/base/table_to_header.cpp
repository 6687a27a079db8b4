// A build step: table-to-header TABLE.toml NAME HEADER. It embeds a TOML table as JSON, which a run
// reads ten times as fast.
#include <cstdio>

#include "base/files.hpp"
#include "base/json_write.hpp"
#include "base/limits.hpp"
#include "base/toml.hpp"

int main(int count, char **words) {
  using namespace cowork;
  try {
    if (count != 4) throw Error("it takes a table, a name and a header");
    const Json table =
        at_place(words[1], [&] { return parse_toml(read_file(words[1], limits::config_bytes).value()); });
    write_file_atomically(
        words[3],
        concat("#pragma once\n#include <string_view>\nnamespace embedded {\ninline constexpr std::string_view ",
               words[2], " = R\"embedded(", compact_json(table), ")embedded\";\n}\n"),
        WriteMode::replace_cache);
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "table-to-header: %s\n", error.what());
    return 1;
  }
}
