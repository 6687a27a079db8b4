#include "cli/arguments.hpp"

#include <Poco/Util/OptionException.h>
#include <Poco/Util/OptionProcessor.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/help.hpp"

namespace cowork {

// Poco would also take --mod, --MODEL and --model:x for --model, and eat a flag as its value. So
// this finds the options by their exact names, and Poco then checks them as a set.
Arguments::Arguments(const std::vector<std::string> &line, const Command &command)
    : command_(command), options_(command.own_options()) {
  options_.insert(options_.end(), global_options().begin(), global_options().end());
  for (auto word = line.begin(); word != line.end(); ++word) {
    if (*word == "--") {
      words_.insert(words_.end(), word + 1, line.end());
      break;
    }
    const size_t equals = word->find('=');
    const std::string name = word->starts_with("--") ? word->substr(0, equals).substr(2) : *word;
    const Option *option = word->starts_with("--") ? option_named(name) : nullptr;
    // A slip for one of the command's own options must not vanish into a prompt.
    const bool is_slip = word->starts_with("--") && !contains(*word, " ") && !nearest_option(name).empty();
    const bool is_text = command.free_text && words_.size() >= command.words.size() && !is_slip;
    if (*word == "-h" && (!is_text || given_.empty())) {
      given_.push_back({"help"});
    } else if (command.free_text && option != nullptr && option->value.empty() && equals != std::string::npos) {
      given_.push_back({name});
      words_.push_back(word->substr(equals + 1));
    } else if ((command.free_text && name == "version") ||
               (option == nullptr && (is_text || !word->starts_with('-') || *word == "-"))) {
      words_.push_back(*word);
    } else if (equals != std::string::npos && word->starts_with("--")) {
      given_.push_back({name, word->substr(equals + 1)});
    } else if (option != nullptr && !option->value.empty() && word + 1 != line.end() && !word[1].starts_with("--")) {
      given_.push_back({name, *++word});
    } else {
      given_.push_back({name});
    }
  }
}

const Option *Arguments::option_named(std::string_view name) const {
  const auto found = std::ranges::find(options_, name, &Option::name);
  return found == options_.end() ? nullptr : &*found;
}

std::string Arguments::nearest_option(std::string_view name) const {
  std::vector<std::string> names;
  names.reserve(options_.size());
  for (const Option &option : options_) names.push_back(option.name);
  return nearest_name(name.substr(std::min(name.find_first_not_of('-'), name.size())), names);
}

bool Arguments::names_the_command() const {
  return std::ranges::mismatch(command_.words, words_).in1 == command_.words.end();
}

bool Arguments::has(std::string_view option) const { return std::ranges::count(given_, option, &Given::name) > 0; }

bool Arguments::has_unknown_option() const {
  return std::ranges::any_of(given_, [&](const Given &given) { return option_named(given.name) == nullptr; });
}

Places Arguments::places() const {
  Places places;
  for (const auto &[name, value] : given_) {
    if (!value) continue;
    if (name == "user-data-dir") places.user_data_dir = *value;
    if (name == "profile") places.profile = *value;
    if (name == "cowork-dir") places.cowork_dir = *value;
    if (name == "config") places.config = *value;
    if (name == "state-dir") places.state_dir = *value;
    if (name == "plugin-dir") places.plugin_dirs.push_back(*value);
  }
  return places;
}

Json Arguments::checked_options() const {
  const Poco::Util::OptionSet set = option_set(options_);
  Poco::Util::OptionProcessor processor(set);
  Json values = Json::object();
  for (const auto &[name, given_value] : given_) {
    const Option *option = option_named(name);
    if (option == nullptr) {
      const std::string nearest = nearest_option(name);
      throw Error("there is no option ", name.starts_with('-') ? "" : "--", name,
                  nearest.empty() ? "" : " (did you mean --" + nearest + "?)");
    }
    if (option->value.empty() && given_value) throw Error("--", name, " takes no value");
    if (!option->value.empty() && trim(given_value.value_or("")).empty())
      throw Error("--", name, " needs a value (", option->value, ')');
    std::string full_name;
    std::string value;
    processor.process(concat("--", name, given_value ? '=' + *given_value : ""), full_name, value);
    if (!option->choices.empty() && std::ranges::count(option->choices, value) == 0)
      throw Error("--", name, " must be one of ", join(option->choices, ", "));
    if (option->repeatable && given_value) {
      Json list = values[name].exists() ? values.take(name) : Json::array();
      list.push(value);
      values.add(name, std::move(list));
    } else {
      values.set(name, given_value ? Json(value) : Json(true));
    }
  }
  processor.checkRequired();
  return values;
}

void Arguments::check_count(const std::vector<std::string> &args) const {
  size_t count = 0;
  for (const std::string_view placeholder : split(command_.arguments, ' ')) {
    if (placeholder.empty()) continue;
    if (++count > args.size() && !placeholder.starts_with('[')) throw Error(placeholder, " is missing");
  }
  if (args.size() > count && !contains(command_.arguments, "..."))
    throw Error('"', args[count], "\" is not expected here");
  const auto choices = command_.argument_choices();
  if (!choices.empty() && std::ranges::count(choices, args.front()) == 0)
    throw Error('"', args.front(), "\" is not one of ", join(choices, ", "));
}

Invocation Arguments::invocation() const {
  const auto usage_error = [&](std::string_view fault) {
    return Error(fault, "\n  Usage: cowork-host ", command_.synopsis(), "\n  More:  cowork-host ", command_.name(),
                 " --help");
  };
  Invocation invocation{.places = places(), .args = {words_.begin() + std::ssize(command_.words), words_.end()}};
  try {
    invocation.options = checked_options();
    check_count(invocation.args);
  } catch (const Poco::Util::DuplicateOptionException &error) {
    throw usage_error(concat("--", error.message(), " is given twice"));
  } catch (const Poco::Util::MissingOptionException &error) {
    throw usage_error(concat("--", error.message(), " is missing"));
  } catch (const Error &error) {
    throw usage_error(error.what());
  }
  const bool json = invocation.options["json"].exists();
  invocation.format =
      invocation.options["format"].text_or(json || command_.formats.empty() ? "json" : command_.formats.front());
  if (json && !invocation.wants_json()) throw usage_error("--json and --format disagree");
  return invocation;
}

}  // namespace cowork
