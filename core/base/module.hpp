#pragma once

#include "base/error.hpp"

// Loading libraries is most of a short run. So whatever needs a large one that most runs can do without is a module of
// our own, in the private library folder, and is loaded on first use.
namespace cowork {

/// Marks what a module gives to from_module().
#define COWORK_EXPORTED extern "C" __attribute__((visibility("default")))

/// Throws if the module cannot be loaded. It is never unloaded, since what it made may outlive any owner.
void *address_in_module(const std::string &module, const std::string &symbol);

template <typename Symbol>
Symbol &from_module(const std::string &module, const std::string &symbol) {
  return *reinterpret_cast<Symbol *>(address_in_module(module, symbol));
}

/// Why Boost.DLL could not load `file`. Only what() has that, between Boost's own words.
std::string_view loaders_words(const std::system_error &error, const Path &file);

}  // namespace cowork
