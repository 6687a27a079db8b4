#pragma once

#include <array>

#include "base/json.hpp"

namespace cowork {

/// Implementations disagree on what to remove from a card before it is signed.
enum class PayloadForm : uint8_t {
  sdk,   // the official SDKs: unknown members, defaults, and every null or empty value
  spec,  // the specification: fields at their default
  raw,   // nothing
};
inline constexpr std::array payload_forms = {PayloadForm::sdk, PayloadForm::spec, PayloadForm::raw};
std::string_view form_name(PayloadForm form);

struct Uncovered {
  std::string pointer;
  bool has_content;  // an unknown member that is not empty
};

/// The canonical bytes that a signature covers. What the form leaves out goes to `uncovered`.
std::string signing_payload(const JsonView &card, PayloadForm form, std::vector<Uncovered> *uncovered = nullptr);

}  // namespace cowork
