#pragma once

#include "support/catch.hpp"

namespace cowork::test {

inline Path mock_log(const TestProfile &profile, std::string_view name) { return profile.root / concat(name, ".log"); }

/// A config table for the stdio mock.
inline std::string mock_table(const TestProfile &profile, std::string_view name, std::string_view scenario) {
  return concat("[plugins.mcp.servers.", name, "]\ncommand = '", build_folder(), "/tests/mock-mcp'\nargs = ['",
                scenario, "', '", mock_log(profile, name), "']\n");
}

/// The same as members of a JSON entry, for the connector "a".
inline std::string mock_members(const TestProfile &profile, std::string_view scenario) {
  return concat(R"("command": ")", build_folder(), R"(/tests/mock-mcp", "args": [")", scenario, "\", \"",
                mock_log(profile, "a"), "\"]");
}

/// Leaves a self-signed cert.pem for `name` in the root, and returns a file with it and its key.
inline Path make_identity(const TestProfile &profile, const std::string &name) {
  REQUIRE(profile
              .shell("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mock -keyout "
                     "key.pem -out cert.pem "
                     "-addext subjectAltName=" +
                     name + " && cat key.pem cert.pem > both.pem")
              .status == 0);
  return profile.root / "both.pem";
}

/// The process id that the mock logged last.
inline pid_t mock_pid(const TestProfile &profile, std::string_view name) {
  const std::string log = contents(mock_log(profile, name));
  return contains(log, "pid ") ? std::stoi(log.substr(log.rfind("pid ") + 4)) : 0;
}

inline Json first_connector(const TestProfile &profile) { return hints(profile.card())["connectors"].at(0); }

}  // namespace cowork::test
