#include "cli/arguments.hpp"

#include <Poco/Util/OptionException.h>
#include <Poco/Util/OptionProcessor.h>
#include <Poco/Util/OptionSet.h>

#include <algorithm>

#include "base/text.hpp"

namespace cowork {
namespace {

namespace util = Poco::Util;

/// "--model=x" gives "model".
std::string name_in(std::string_view word) {
  word = word.substr(0, word.find('='));
  return std::string(word.substr(std::min(word.find_first_not_of('-'), word.size())));
}

/// As "--budget 5" does. Taken for free text, such a wrong guess at an option would let a gate pass.
bool looks_like_a_limit(std::string_view word, std::string_view next) {
  const std::string_view value = contains(word, "=") ? word.substr(word.find('=') + 1) : next;
  return word.starts_with('-') && name_in(word).size() > 2 && !contains(word, " ") && !value.empty() &&
         value.find_first_not_of("0123456789.,$") == std::string_view::npos;
}

/// Feeds a command line to Poco's OptionProcessor. Poco would also take --mod, --MODEL and --model:x
/// for --model, and a flag for a value, so it is given only options that are spelt exactly.
class Parser {
 public:
  explicit Parser(const Command &command) : command_(command), options_(command.own_options()), processor_(set_) {
    std::ranges::copy(global_options(), std::back_inserter(options_));
    for (const Option &option : options_) {
      util::Option row(option.name, "", option.help, option.required);
      if (!option.value.empty()) row.argument(option.value);
      set_.addOption(row.repeatable(option.repeatable));
    }
  }

  Arguments parse(const std::vector<std::string> &line) && {
    const auto end_of_options = std::ranges::find(line, "--");
    for (auto word = line.begin(); word != end_of_options; ++word) {
      const Option *option = option_in(*word);
      const bool value_follows = option != nullptr && !option->value.empty() && !contains(*word, "=") &&
                                 word + 1 != end_of_options && !word[1].starts_with("--");
      if (value_follows) {
        take_option(*option, concat(*word, '=', word[1]));
        ++word;
      } else if (option == nullptr && looks_like_a_limit(*word, word + 1 == end_of_options ? "" : word[1])) {
        refuse_unknown(*word);
      } else {
        take(*word, option);
      }
    }
    if (end_of_options != line.end()) result_.words.insert(result_.words.end(), end_of_options + 1, line.end());
    for (const Option &option : options_) {
      if (option.required && !result_.has(option.name)) refuse("--", option.name, " is missing");
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] const Option *option_in(const std::string &word) const {
    const auto found = std::ranges::find(options_, word.substr(0, word.find('=')),
                                         [](const Option &option) { return "--" + option.name; });
    const bool is_part_of_a_prompt = command_.free_text && word == "--version";
    return found == options_.end() || is_part_of_a_prompt ? nullptr : &*found;
  }

  [[nodiscard]] std::string nearest_option(std::string_view word) const {
    return nearest_name(name_in(word), each_of(options_, &Option::name));
  }

  /// Whether a word that starts with a dash, and is no option, belongs to the command's free text.
  [[nodiscard]] bool is_free_text(const std::string &word) const {
    if (!command_.free_text) return false;
    if (word == "--version") return true;
    if (word == "-h" && result_.options.size() == 0) return false;
    // A mistyped option must not vanish into a prompt.
    const bool is_mistyped = word.starts_with("--") && !contains(word, " ") && !nearest_option(word).empty();
    return result_.words.size() >= command_.words.size() && !is_mistyped;
  }

  void take(const std::string &word, const Option *option) {
    const size_t equals = word.find('=');
    if (option != nullptr && command_.free_text && option->value.empty() && equals != std::string::npos) {
      // As in --estimate=PROMPT.
      take_option(*option, word.substr(0, equals));
      result_.words.push_back(word.substr(equals + 1));
    } else if (option != nullptr) {
      take_option(*option, word);
    } else if (!word.starts_with('-') || word == "-" || is_free_text(word)) {
      result_.words.push_back(word);
    } else if (word == "-h") {
      result_.options.set("help", true);
    } else {
      refuse_unknown(word);
    }
  }

  void refuse_unknown(const std::string &word) {
    const std::string nearest = nearest_option(word);
    const std::string_view otherwise = command_.free_text ? " (if it is part of the text, put -- before that)" : "";
    refuse("there is no option ", split(word, '=').front(),
           nearest.empty() ? std::string(otherwise) : " (did you mean --" + nearest + "?)");
    result_.has_unknown_option = true;
  }

  void take_option(const Option &option, const std::string &word) {
    std::string name;
    std::string value;
    try {
      // With no "=", Poco would wait for the next word.
      processor_.process(option.value.empty() || contains(word, "=") ? word : word + '=', name, value);
      keep(option, value);
    } catch (const util::DuplicateOptionException &) {
      refuse("--", option.name, " is given twice");
    } catch (const util::UnexpectedArgumentException &) {
      refuse("--", option.name, " takes no value");
    } catch (const util::MissingArgumentException &) {
      keep(option, "");
    }
  }

  void keep(const Option &option, const std::string &value) {
    if (option.value.empty()) {
      result_.options.set(option.name, true);
    } else if (trim(value).empty()) {
      refuse("--", option.name, " needs a value (", option.value, ')');
    } else if (!option.choices.empty() && std::ranges::count(option.choices, value) == 0) {
      refuse("--", option.name, " must be one of ", join(option.choices, ", "));
    } else {
      std::vector<std::string> all = result_.options[option.name].strings();
      all.push_back(value);
      result_.options.set(option.name, option.repeatable ? Json(all) : Json(value));
      result_.global.add(option.name, value);
    }
  }

  template <typename... Parts>
  void refuse(const Parts &...parts) {
    if (result_.fault.empty()) result_.fault = concat(parts...);
  }

  const Command &command_;
  std::vector<Option> options_;
  util::OptionSet set_;
  util::OptionProcessor processor_;
  Arguments result_;
};

std::string fault_in_count(const std::vector<std::string> &args, const Command &command) {
  size_t count = 0;
  for (const std::string_view placeholder : split(command.arguments, ' ')) {
    if (placeholder.empty()) continue;
    if (++count > args.size() && !placeholder.starts_with('[')) return concat(placeholder, " is missing");
  }
  if (args.size() > count && !contains(command.arguments, "..."))
    return concat('"', args[count], "\" is not expected here");
  const auto choices = command.argument_choices();
  if (!choices.empty() && std::ranges::count(choices, args.front()) == 0)
    return concat('"', args.front(), "\" is not one of ", join(choices, ", "));
  return {};
}

}  // namespace

Arguments parse_arguments(const std::vector<std::string> &line, const Command &command) {
  return Parser(command).parse(line);
}

Invocation invocation_of(Arguments arguments, const Command &command) {
  const bool json = arguments.has("json");
  Invocation invocation{.global = std::move(arguments.global),
                        .args = {arguments.words.begin() + std::ssize(command.words), arguments.words.end()},
                        .options = std::move(arguments.options)};
  invocation.format =
      invocation.options["format"].text_or(json || command.formats.empty() ? "json" : command.formats.front());
  std::string fault = arguments.fault.empty() ? fault_in_count(invocation.args, command) : arguments.fault;
  if (fault.empty() && json && !invocation.wants_json()) fault = "--json and --format disagree";
  if (fault.empty()) return invocation;
  throw Error(fault, "\n  Usage: cowork-host ", command.synopsis(), "\n  More:  cowork-host ", command.name(),
              " --help");
}

}  // namespace cowork
