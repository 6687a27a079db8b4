#include "base/module.hpp"

#include <boost/dll/shared_library.hpp>
#include <map>
#include <mutex>

#include "base/own_files.hpp"

namespace cowork {

void *address_in_module(const std::string &module, const std::string &symbol) {
  static auto *const loaded = new std::map<std::string, boost::dll::shared_library>;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const Path file = private_library_folder() / (module + ".so");
  try {
    return &loaded->try_emplace(module, file).first->second.get<char>(symbol);
  } catch (const std::system_error &error) {
    throw Error("this needs ", file, ", which cannot be loaded (", loaders_words(error, file), ')', MayPass(),
                Remedy("install cowork-host again"));
  }
}

std::string_view loaders_words(const std::system_error &error, const Path &file) {
  std::string_view words = error.what();
  words = words.substr(0, words.rfind("): "));
  for (const std::string &lead : {std::string("(dlerror"), std::string(": "), concat(file, ": ")}) {
    if (const size_t at = words.find(lead); at != std::string_view::npos) words.remove_prefix(at + lead.size());
  }
  return words;
}

}  // namespace cowork
