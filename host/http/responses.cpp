#include "http/responses.hpp"

#include <Poco/DateTimeFormat.h>
#include <Poco/DateTimeFormatter.h>
#include <Poco/DateTimeParser.h>
#include <Poco/DeflatingStream.h>
#include <Poco/Net/HTTPResponse.h>

#include <sstream>

#include "base/digest.hpp"
#include "base/json_write.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "http/paths.hpp"
#include "views/views.hpp"

namespace cowork {
namespace {

constexpr Resource::Kind json_document = {"Content-Type: application/json\r\n",
                                          "Access-Control-Allow-Origin: *\r\nCache-Control: max-age=300\r\n"};
// A browser must ask each time, or it would go on showing the page after `publish off`.
constexpr Resource::Kind page = {"Content-Type: text/html; charset=utf-8\r\n", "Cache-Control: no-cache\r\n"};

std::string reason_for(int status) {
  return Poco::Net::HTTPResponse::getReasonForStatus(static_cast<Poco::Net::HTTPResponse::HTTPStatus>(status));
}
std::string status_line(int status) { return concat("HTTP/1.1 ", status, ' ', reason_for(status), "\r\n"); }

std::shared_ptr<Descriptor> file_with(std::string_view body) {
  // Below this, copying is cheaper than a second system call.
  if (body.size() < 16384) return nullptr;
  Descriptor file = system::file_to_send(body);
  return file ? std::make_shared<Descriptor>(std::move(file)) : nullptr;
}

Response with_body(int status, std::string_view lines, std::string body) {
  auto file = file_with(body);
  return {
      concat(status_line(status), lines, "X-Content-Type-Options: nosniff\r\nContent-Length: ", body.size(), "\r\n"),
      std::move(body), std::move(file)};
}

std::string http_date(int64_t epoch_s) {
  return Poco::DateTimeFormatter::format(Poco::Timestamp::fromEpochTime(epoch_s), Poco::DateTimeFormat::HTTP_FORMAT);
}

std::optional<int64_t> epoch_s_of(std::string_view date) {
  if (date.empty()) return std::nullopt;
  Poco::DateTime time;
  int zone = 0;
  if (!Poco::DateTimeParser::tryParse(Poco::DateTimeFormat::HTTP_FORMAT, std::string(date), time, zone))
    return std::nullopt;
  return time.timestamp().epochTime();
}

std::string gzipped(const std::string &bytes) {
  std::ostringstream packed;
  Poco::DeflatingOutputStream deflater(packed, Poco::DeflatingStreamBuf::STREAM_GZIP);
  deflater.write(bytes.data(), std::ssize(bytes));
  deflater.close();
  return packed.str();
}

bool accepts_gzip(std::string_view header) {
  if (header.empty()) return false;
  bool by_wildcard = false;
  for (const std::string_view entry : split(header, ',')) {
    const std::string coding = ascii_lower(trim(entry.substr(0, entry.find(';'))));
    const size_t weight = entry.find('=');
    const bool wanted =
        weight == std::string_view::npos || entry.find_first_of("123456789", weight) != std::string_view::npos;
    if (coding == "gzip" || coding == "x-gzip") return wanted;
    if (coding == "*") by_wildcard = wanted;
  }
  return by_wildcard;
}

}  // namespace

const std::string &closing_lines(bool keep_alive) {
  thread_local std::string lines;
  thread_local std::pair<int64_t, bool> made_for;
  const std::pair<int64_t, bool> wanted(time(nullptr), keep_alive);
  if (std::exchange(made_for, wanted) != wanted) {
    lines =
        concat("Date: ", http_date(wanted.first), "\r\nConnection: ", keep_alive ? "keep-alive" : "close", "\r\n\r\n");
  }
  return lines;
}

const Response &error_response(int status) {
  static const auto responses = [] {
    std::map<int, Response> all;
    for (const int code : {400, 404, 405, 412, 413, 500, 503}) {
      const auto *extra = code == 405 ? "Allow: GET, HEAD\r\n" : "";
      all[code] = with_body(code, concat("Content-Type: application/json\r\nCache-Control: no-store\r\n", extra),
                            compact_json(Json::object({{"error", reason_for(code)}})));
    }
    return all;
  }();
  return responses.at(status);
}

const Response &error_page(int status) {
  const auto notice = [](int code, std::string_view title, std::string_view text) {
    return with_body(code, concat(page.type_line, "Cache-Control: no-store\r\n"), html_notice(title, text));
  };
  // The same whether the path is wrong or publishing is off.
  static const Response not_found = notice(404, "Nothing is published here",
                                           "Check the address. If this is your agent, `cowork-host agent-card publish "
                                           "status` says whether its card is public.");
  static const Response unavailable =
      notice(503, "The card is not available just now",
             "Try again in a moment. If this is your agent, the server's log and `cowork-host doctor` say why.");
  return status == 404 ? not_found : unavailable;
}

Resource::Resource(std::string body, const Kind &kind, const Resource *predecessor)
    : tag_(sha256_hex(body).substr(0, 32)), modified_s_(time(nullptr)) {
  if (predecessor != nullptr && predecessor->tag_ == tag_) {
    *this = *predecessor;
    return;
  }
  second_is_shared_ = predecessor != nullptr && predecessor->modified_s_ >= modified_s_;
  const auto encode = [&](std::string bytes, std::string_view tag_suffix, std::string_view encoding_line) {
    const std::string lines = concat(kind.lines_for_304_too, "ETag: \"", tag_, tag_suffix,
                                     "\"\r\nLast-Modified: ", http_date(modified_s_), "\r\nVary: Accept-Encoding\r\n");
    return Encoding{with_body(200, concat(kind.type_line, lines, encoding_line), std::move(bytes)),
                    {concat(status_line(304), lines)}};
  };
  gzip_ = encode(gzipped(body), "-gzip", "Content-Encoding: gzip\r\n");
  plain_ = encode(std::move(body), "", "");
}

// The tag is a hash, so it can stand in a header only as itself: strong, weak or for gzip.
bool Resource::client_has_it(const Conditions &conditions) const {
  if (!conditions.if_none_match.empty())
    return conditions.if_none_match == "*" || contains(conditions.if_none_match, tag_);
  return epoch_s_of(conditions.if_modified_since) >= modified_s_ + (second_is_shared_ ? 1 : 0);
}

bool Resource::client_wants_another(const Conditions &conditions) const {
  const std::string_view tags = conditions.if_match;
  if (!tags.empty()) return tags != "*" && !contains(replace_all(tags, "W/\"", ""), '"' + tag_);
  return epoch_s_of(conditions.if_unmodified_since).value_or(modified_s_) < modified_s_;
}

const Response &Resource::response_to(const Conditions &conditions) const {
  if (client_wants_another(conditions)) return error_response(412);
  const Encoding &encoding = accepts_gzip(conditions.accept_encoding) ? gzip_ : plain_;
  return client_has_it(conditions) ? encoding.not_modified : encoding.whole;
}

Site::Site(const Edition &edition, const Site *predecessor) {
  if (edition.card.is_null()) return;
  const auto add = [&](std::string_view path, std::string &&body, const Resource::Kind &kind) {
    const bool was_there = predecessor != nullptr && predecessor->resources.contains(path);
    resources.try_emplace(path, std::move(body), kind, was_there ? &predecessor->resources.at(path) : nullptr);
  };
  add(card_path, compact_json(edition.card), json_document);
  add("/", html_view(edition.card, concat('.', card_path)), page);
  if (!edition.jwks.is_null()) add(jwks_path, compact_json(edition.jwks), json_document);
  if (!edition.cors_preflight) return;
  preflight = {status_line(204) +
               "Access-Control-Allow-Origin: *\r\nAccess-Control-Allow-Methods: GET, HEAD\r\n"
               "Access-Control-Allow-Headers: A2A-Version, A2A-Extensions, If-None-Match, "
               "If-Modified-Since\r\nAccess-Control-Max-Age: 300\r\n"};
}

}  // namespace cowork
