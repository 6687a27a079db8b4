#pragma once

#include <memory>

#include "base/json.hpp"

namespace cowork {

struct Violation {
  std::string pointer;
  std::string rule;   // the schema's keyword
  Problem problem;    // in words, without the value, which may be a secret
  std::string value;  // clipped JSON; empty if the member is missing

  /// Pointer, problem, rule and value on one line.
  [[nodiscard]] std::string text() const;
};

/// A draft-04 JSON Schema. RapidJSON can crash on a hostile one, so a third party's is only ever
/// used in its worker. Safe to share between threads.
class Schema {
 public:
  /// Throws if a $ref leads nowhere, which RapidJSON would take as "accept anything".
  explicit Schema(Json definition);
  explicit Schema(std::string_view json_text);
  Schema(const Schema &) = delete;
  Schema &operator=(const Schema &) = delete;
  ~Schema();

  /// Every rule that `value` breaks, with pointers that start at `pointer`.
  [[nodiscard]] std::vector<Violation> violations(const JsonView &value, const std::string &pointer = "") const;

  [[nodiscard]] JsonView root() const { return definition_; }
  /// `node`, or what its $ref names.
  [[nodiscard]] JsonView resolve(JsonView node) const;

 private:
  class Compiled;
  class Explainer;
  void check_references(JsonView node) const;

  Json definition_;
  std::unique_ptr<Compiled> compiled_;
};

/// One violation a line, each indented, and at most 20 of them.
std::string violations_text(const std::vector<Violation> &violations);

}  // namespace cowork
