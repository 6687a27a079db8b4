#pragma once

#include <map>

#include "base/descriptor.hpp"
#include "card/live_card.hpp"

namespace cowork {

/// Ready to send, but for closing_lines().
struct Response {
  std::string head, body;
  std::shared_ptr<Descriptor> body_file;  // a copy in memory, for a body that is large
};

/// The Date and Connection lines, and the blank one.
const std::string &closing_lines(bool keep_alive);

/// For 400, 404, 405, 412, 413, 500 and 503.
const Response &error_response(int status);

/// The same for a browser, for 404 and 503.
const Response &error_page(int status);

/// What a request asks of one document.
struct Conditions {
  std::string accept_encoding, if_match, if_unmodified_since, if_none_match, if_modified_since;
};

/// One document in each form that it can be asked for.
class Resource {
 public:
  struct Kind {
    std::string_view type_line, lines_for_304_too;
  };
  Resource(std::string body, const Kind &kind, const Resource *predecessor);
  [[nodiscard]] const Response &response_to(const Conditions &conditions) const;

 private:
  struct Encoding {
    Response whole, not_modified;
  };
  [[nodiscard]] bool client_has_it(const Conditions &conditions) const;
  [[nodiscard]] bool client_wants_another(const Conditions &conditions) const;

  std::string tag_;
  int64_t modified_s_;
  bool second_is_shared_ = false;  // with an earlier version, so a date cannot tell the two apart
  Encoding plain_, gzip_;
};

/// Everything served for one edition of the card. It never changes, so requests share it freely.
struct Site {
  Site(const Edition &edition, const Site *predecessor);

  std::map<std::string_view, Resource> resources;  // by path; empty while there is no card
  std::optional<Response> preflight;
};

}  // namespace cowork
